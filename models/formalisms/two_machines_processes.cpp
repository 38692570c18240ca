// A station of the two-machine line, as a Simula process.
#include "models/formalisms/two_machines.hpp"

#include <algorithm>

namespace simwarp::formalisms::two_machines {
namespace with_processes {

struct Permit {};

struct Station : LogicalProcess {
  StationData data;
  Inbox<Permit> permits;
  Time life = data.draw_life();
  Time repaired_at = 0;

  explicit Station(const Line& given) : data(given) {}

  Task main() override {
    for (std::int64_t part = 0;; ++part) {
      if (part >= data.first_permits()) co_await permits.receive();
      if (!StationData::is_first()) send(StationData::other(), Permit{});
      co_await work(data.draw_cycle());
      if (StationData::is_first()) {
        send(StationData::other(), Permit{});
      } else {
        data.count_exit();
      }
    }
  }

  Task work(Time left) {
    do {
      if (repaired_at > time()) co_await hold(repaired_at - time());
      const Time stretch = std::min(left, life);
      co_await hold(stretch);
      left -= stretch;
      life -= stretch;
      if (life == 0) {
        repaired_at = time() + data.draw_repair();
        life = data.draw_life();
      }
    } while (left > 0);
  }
};

}  // namespace with_processes

std::unique_ptr<LogicalProcess> as_processes(const Line& given) {
  return std::make_unique<with_processes::Station>(given);
}

}  // namespace simwarp::formalisms::two_machines
