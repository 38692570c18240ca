// A car wash, in which washers are masters and cars their servants. With one washer it is M/D/1, and a car's
// mean wait is wash * wash / (2 * (gap - wash)).
#include <simwarp/simwarp.hpp>

namespace simwarp::examples {
namespace {

struct CarWashSettings {
  int washers = 1;
  Time gap = 15;
  Time wash = 10;
};

struct CarWash : LogicalProcess {
  explicit CarWash(const CarWashSettings& given) : settings(given) {}

  CarWashSettings settings;
  WaitQueue<> forecourt{"forecourt"};
  Tally visit{"visit"};

  Task car() {
    const Time arrived = time();
    co_await forecourt.wait();
    visit.add(time() - arrived);
  }

  Task washer() {
    for (;;) {
      const Coopted<Process> car = co_await forecourt.coopt();
      co_await hold(settings.wash);
    }  // the car drives on here
  }

  Task main() override {
    for (int count = 0; count < settings.washers; ++count) spawn(washer());
    Random random = stream("arrivals");
    for (;;) {
      co_await hold(random.negexp(1 / settings.gap));
      spawn(car());
    }
  }
};

}  // namespace

int car_wash_main(int argc, char** argv) {
  CarWashSettings settings;
  Program program{"A car wash: cars come at random, and each takes a washer a fixed time."};
  program.flags.add("--washers", settings.washers, "Washers");
  program.flags.add("--gap", settings.gap, "Mean minutes between cars");
  program.flags.add("--wash", settings.wash, "Minutes for a wash");
  program.model = [&] {
    if (!(settings.washers > 0 && settings.gap > 0 && settings.gap < forever && settings.wash > 0)) {
      throw InputError("--washers, --gap and --wash must be above 0 and finite");
    }
    Model model = model_of<CarWash>(1, settings);
    model.end = 1'000'000;
    return model;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::examples
