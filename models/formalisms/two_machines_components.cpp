// A station of the two-machine line, as a complex of two components. Permits are running totals here.
#include <simwarp/components.hpp>

#include "models/formalisms/two_machines.hpp"

#include <algorithm>
#include <tuple>

namespace simwarp::formalisms::two_machines {
namespace with_components {

using namespace components;
using Count = std::int64_t;

struct Tool : Component {
  Internal<Count> started{*this, "started"}, finished{*this, "finished"}, failures{*this, "failures"};
  Internal<Time> left{*this, "work left"}, worked{*this, "worked"};
  External<Count> permits{*this, "permits"}, repairs{*this, "repairs"};
  External<Time> fails_at{*this, "fails at"};
  Sequence work{*this, "work"};

  Tool(Complex& station, StationData& data) : Component(station, "tool") {
    const auto may_start = [&data](Count begun, Count given) {
      return now_if(begun < given + data.first_permits());
    };
    const auto load = [&data](Count begun) { return std::tuple(begun + 1, data.draw_cycle()); };
    const auto is_up = [](Count failed, Count repaired) { return now_if(failed == repaired); };
    const auto cut = [](Time length, Time rest, Time age) { return std::tuple(rest - length, age + length); };
    const auto time_to_halt = [](Time rest, Time age, Time limit) { return std::min(rest, limit - age); };
    const auto take_stock = [&data](Time rest, Time age, Time limit, Count done, Count failed) {
      if (rest == 0 && !StationData::is_first()) data.count_exit();
      return std::tuple(done + (rest == 0 ? 1 : 0), failed + (age == limit ? 1 : 0));
    };

    const Element empty = work.waiting("empty");
    const Element loading = work.instant("loading", load, reads(started), writes(started, left));
    const Element loaded = work.waiting("loaded");
    const Element working = work.lasting("working", cut, reads(left, worked), writes(left, worked));
    const Element halting = work.instant(
        "halting", take_stock, reads(left, worked, fails_at, finished, failures), writes(finished, failures));
    work.transition(empty, loading, may_start, reads(started, permits));
    work.transition(loading, loaded);
    work.transition(loaded, working, is_up, reads(failures, repairs));
    work.transition(working, halting, time_to_halt, reads(left, worked, fails_at));
    work.transition(
        halting, empty, [](Time rest) { return now_if(rest == 0); }, reads(left));
    work.transition(
        halting, loaded, [](Time rest) { return now_if(rest > 0); }, reads(left));
  }
};

struct Fitter : Component {
  Internal<Count> repairs{*this, "repairs"};
  Internal<Time> duration{*this, "duration"};
  Internal<Time> fails_at;  // in working time
  External<Count> failures{*this, "failures"};
  Sequence job{*this, "job"};

  Fitter(Complex& station, StationData& data)
      : Component(station, "fitter"), fails_at(*this, "fails at", data.draw_life()) {
    const auto is_down = [](Count failed, Count repaired) { return now_if(failed > repaired); };
    const auto renew = [&data](Count done, Time age) { return std::tuple(done + 1, age + data.draw_life()); };

    const Element idle = job.waiting("idle");
    const Element repairing = job.instant(
        "repairing", [&data] { return data.draw_repair(); }, reads(), writes(duration));
    const Element renewing =
        job.instant("renewing", renew, reads(repairs, fails_at), writes(repairs, fails_at));
    job.transition(idle, repairing, is_down, reads(failures, repairs));
    job.transition(
        repairing, renewing, [](Time span) { return span; }, reads(duration));
    job.transition(renewing, idle);
  }
};

struct Station : LogicalProcess {
  StationData data;
  HeadComplex station{data.name()};
  Tool tool{station, data};
  Fitter fitter{station, data};

  explicit Station(const Line& given) : data(given) {
    station.connect(tool.failures, fitter.failures);
    station.connect(fitter.repairs, tool.repairs);
    station.connect(fitter.fails_at, tool.fails_at);
    station.connect(StationData::is_first() ? tool.finished : tool.started,
                    Wire<Count>{"permits", id(), StationData::other()});
    station.connect(Wire<Count>{"permits", StationData::other(), id()}, tool.permits);
  }
};

}  // namespace with_components

std::unique_ptr<LogicalProcess> as_components(const Line& given) {
  return std::make_unique<with_components::Station>(given);
}

}  // namespace simwarp::formalisms::two_machines
