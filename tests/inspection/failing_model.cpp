// failing-model FAULT [flags]: LPs pass parcels on, and LP 5 fails at its first after time 40.
#undef NDEBUG
#include <simwarp/messaging.hpp>

#include <cassert>
#include <cstdlib>

using namespace simwarp;

struct Parcel {};
struct Holiday {};

struct Depot : LogicalProcess {
  explicit Depot(const std::string& given) : fault(given) {
    on<Parcel>([this](Parcel) { spawn(handle()); });
    on<Holiday>([](Holiday) {});
    send(id(), delay(random.negexp(1)), Parcel{});
    if (id() == 0) broadcast(at(3), Holiday{});
  }

  Task handle() {
    print("LP ", id(), " handles a parcel at ", time());
    if (id() == 5 && time() > 40) fail();
    const Claim claim = co_await dock.acquire();
    co_await hold(random.negexp(4));
    const LpId target = random.randint(0, lp_count() - 1);
    send(target, delay(random.negexp(2)), Parcel{});
  }

  // The fault must reach the processor, and not a sanitizer.
  __attribute__((no_sanitize("undefined"), noinline)) void fail() const {
    volatile int* volatile nowhere = nullptr;
    if (fault == "throw") throw std::runtime_error("out of tape");
    if (fault == "segfault") *nowhere = 1;
    if (fault == "abort") std::abort();
    if (fault == "exit") std::exit(7);
    assert(fault != "assert");
    for (const volatile bool loops = fault == "loop"; loops;) {
    }
  }

  const std::string& fault;
  Random random = stream("depot");
  Resource dock{"dock"};
};

int main(int argc, char** argv) {
  Model model = model_of<Depot>(8, std::string(argv[1]));
  model.end = 100;
  if (std::string_view(argv[1]) == "census")
    model.every(10, [](Model::Census& all) {
      all.print(all.level("dock.in_use"), " docks are in use at ", all.time());
      all.broadcast(Holiday{});
    });
  argv[1] = argv[0];
  return run(argc - 1, argv + 1, model);
}
