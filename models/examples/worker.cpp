// A worker loads a machine, starts it, and resumes right after it: Simula's own sequencing statements.
#include <simwarp/simwarp.hpp>

namespace simwarp::examples {
namespace {

struct Machine : Process {
  int batches = 0;

  Task body() override {
    for (;;) {
      print(time(), ": the machine finishes batch ", ++batches);
      co_await passivate();
    }
  }
};

struct Workshop : LogicalProcess {
  Machine machine;

  Task main() override {
    while (machine.batches < 3) {
      co_await hold(60);
      print(time(), ": the worker has loaded the machine and starts it");
      co_await activate(machine, delay(300));
      co_await reactivate(current(), after(machine));
      print(time(), ": the worker unloads batch ", machine.batches);
    }
  }
};

}  // namespace

int worker_main(int argc, char** argv) {
  Program program{"A worker starts a machine and resumes after it."};
  program.model = [] { return model_of<Workshop>(1); };
  return run(argc, argv, program);
}

}  // namespace simwarp::examples
