// A model whose records go to standard output, among its printed lines, for records_test.py.
#include <simwarp/simwarp.hpp>

#include <csignal>
#include <cstdlib>
#include <iostream>

namespace {

using namespace simwarp;

struct Tick {
  double drawn;
  LpId lp;
};

struct Clock : LogicalProcess {
  explicit Clock(double given) : scale(given) {}

  Task main() override {
    for (int tick = 0; tick < 25; ++tick) {
      co_await hold(random.negexp(1));
      record(Tick{scale * random.uniform01(), id()});
      report("ticks", scale);
      if (tick % 10 == 0) print("OUT line of ", id(), " at ", time());
    }
    record(std::string(300'000, 'x'));
  }

  double scale;
  Random random = stream("ticks");
};

/// What differs between jobs must not be in the flags.
long setting(const char* name, long otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}

}  // namespace

int main(int argc, char** argv) {
  bool is_quiet = false;
  long taken = 0;
  double sum = 0;
  Program program{"Clocks that tick at random."};
  program.flags.add_for_report(
      "--records", "WHICH", [&](std::string_view which) { is_quiet = which == "none"; }, "all or none");
  program.model = [&] {
    Trial trial = model_of<Clock>(2, static_cast<double>(setting("SCALE", 1)));
    trial.model.may_drop_records = is_quiet;
    if (is_quiet) return trial;
    trial.model.on_record<Tick>([&](Tick tick) {
      std::cout << "OUT " << tick.lp << ' ' << tick.drawn << '\n';
      sum += tick.drawn;
      if (++taken == setting("KILL_AFTER_RECORDS", 0)) std::raise(SIGKILL);
    });
    trial.model.on_record<std::string>(
        [](const std::string& text) { std::cout << "OUT " << text.size() << '\n'; });
    trial.measure = [&](const Results&, Measurements& figures) { figures.add("sum", std::exchange(sum, 0)); };
    return trial;
  };
  const int status = run(argc, argv, program);
  if (taken > 0) std::cout << "OUT taken " << taken << '\n';
  return status;
}
