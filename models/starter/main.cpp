// A ring of workshops. Each serves jobs one at a time, and passes some of them on to the next.
#include <simwarp/simwarp.hpp>

using namespace simwarp;

struct Settings {
  int workshops = 8;
  double arrival_rate = 0.4;
  Time end = 10'000;
};

struct Job {
  Time arrived;
};

struct Arrivals : Process {
  double rate;
  Random random = stream("arrivals");

  explicit Arrivals(double jobs_per_unit_of_time) : rate(jobs_per_unit_of_time) {}

  Task body() override {
    for (;;) {
      co_await hold(random.negexp(rate));
      send(id(), delay(0), Job{time()});
    }
  }
};

// One logical process. All that it holds is undone when it is rolled back.
struct Workshop : LogicalProcess {
  Arrivals arrivals;
  Inbox<Job> jobs;
  Random random = stream("work");
  Level busy{"busy"};
  Quantiles stay{"time in the ring"};

  explicit Workshop(const Settings& settings) : arrivals(settings.arrival_rate) {}

  Task main() override {
    co_await activate(arrivals);
    for (;;) {
      const Job job = co_await jobs.receive();
      busy.set(1);
      co_await hold(random.negexp(1));
      busy.set(0);
      if (random.draw(0.5)) {
        send((id() + 1) % lp_count(), delay(2), job);
      } else {
        stay.add(time() - job.arrived);
      }
    }
  }
};

int main(int argc, char** argv) {
  Settings settings;
  Program program;
  program.summary = "A ring of workshops";
  program.flags.add("--workshops", settings.workshops, "How many there are");
  program.flags.add("--arrival-rate", settings.arrival_rate, "New jobs per unit of time, at each");
  program.flags.add("--end", settings.end, "When the run ends");
  program.model = [&settings] {
    Model model = model_of<Workshop>(settings.workshops, settings);
    model.end = settings.end;
    model.warmup = settings.end / 10;
    return model;
  };
  return run(argc, argv, program);
}
