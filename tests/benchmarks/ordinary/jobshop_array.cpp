// The job shop with each route in an array: the same run, without what a vector in a message costs.
#include <array>
#include <simwarp/simwarp.hpp>
using namespace simwarp;

constexpr int centres = 2000;

struct Job {
  Time released = 0;
  std::array<int, 7> route{};
  int length = 0;
};

struct Centre : LogicalProcess {
  Random random = stream("work");
  Inbox<Job> jobs;
  Tally flow_time{"flow_time"};

  Task release() {
    for (;;) {
      co_await hold(random.negexp(0.1));
      Job job;
      job.released = time();
      while (job.length < 7) job.route[job.length++] = (id() + centres + random.randint(-50, 50)) % centres;
      send(id(), job);
    }
  }

  Task main() override {
    spawn(release());
    for (;;) {
      Job job = co_await jobs.receive();
      co_await hold(random.uniform(0.5, 1.5));
      if (job.length == 0) {
        flow_time.add(time() - job.released);
      } else {
        const LpId next = job.route[--job.length];
        send(next, job);
      }
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Centre>(centres);
  model.end = 800;
  return run(argc, argv, model);
}
