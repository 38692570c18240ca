// faulty-model FAULT [flags]: LP 1 of two misbehaves, for faults_test.py.
#include "tests/support/scripted.hpp"

#include <csignal>
#include <cstdlib>
#include <numeric>
#include <thread>

namespace {

using namespace simwarp;

int recurse(int depth) {
  const volatile int kept = depth;
  return depth < 0 ? 0 : recurse(depth + 1) * kept + recurse(depth + 2);
}

struct Faulty : LogicalProcess {
  explicit Faulty(const std::string& given) : chosen(given) {
    on<int>([this](int) {
      if (chosen == "ping-pong") send(1, 0);
      fed_until = time() + 1;
    });
  }

  Task main() override {
    for (;;) {
      co_await hold(1);
      if (id() == 0) {
        if (chosen.starts_with("ahead-")) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (chosen.starts_with("ahead-")) send(1, delay(0.5), 0);
        if (chosen == "talk") print(std::string(1000, 'x'));
      } else if (chosen.starts_with("ahead-")) {
        // Only when it runs ahead of LP 0's messages.
        if (time() > 20 && time() < 25 && time() > fed_until) misbehave(std::string_view(chosen).substr(6));
      } else if (time() == 7) {
        while (chosen == "hold-zero") co_await hold(0);
        misbehave(chosen);
      }
    }
  }

  // The fault must reach the processor, and not a sanitizer.
  __attribute__((no_sanitize("undefined"))) static void crash() {
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1;
  }

  static void misbehave(std::string_view fault) {
    if (fault == "segfault") crash();
    if (fault == "abort") std::abort();
    if (fault == "signal") std::raise(SIGABRT);
    if (fault == "exit") std::exit(7);
    if (fault == "exit-0") std::exit(0);
    if (fault == "recursion") add_to_digest(recurse(0));
    if (fault == "ping-pong") send(1, 0);
    if (fault == "frozen") std::raise(SIGSTOP);
    if (fault == "throw") throw std::runtime_error("out of bolts");
    while (fault == "spin") std::this_thread::yield();
    for (const volatile bool loops = fault == "loop"; loops;) {
    }
    if (fault == "thread-local") {
      static thread_local const std::vector<int> table(100, 7);
      print("sum ", std::accumulate(table.begin(), table.end(), 0));
    }
    if (fault == "kept-pointer") {
      static thread_local const int* const kept = new int(7);
      print(*kept);
    }
  }

  const std::string& chosen;
  Time fed_until = 0;
};

}  // namespace

int main(int argc, char** argv) {
  Model model = model_of<Faulty>(2, std::string(argv[1]));
  model.end = 1000;
  if (std::string_view(argv[1]) == "return" && Cluster::world().rank() == 1) return 7;
  argv[1] = argv[0];
  return run(argc - 1, argv + 1, model);
}
