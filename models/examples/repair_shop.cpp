// A repair shop in which urgent jobs pre-empt routine ones, which later go on where they stopped. Repairs
// take 1 on average. With rates u and r, an urgent job stays 1 / (1 - u), and a routine one 1 / (1 - u) / (1
// - u - r).
#include <simwarp/simwarp.hpp>

namespace simwarp::examples {
namespace {

struct RepairShop : LogicalProcess {
  RepairShop(double urgent_rate, double routine_rate) {
    spawn(jobs(urgent, urgent_rate, 1));
    spawn(jobs(routine, routine_rate, 0));
  }

  Resource mechanic{"mechanic"};
  Tally urgent{"urgent"};
  Tally routine{"routine"};

  Task job(Tally& stay, int priority, Time work) {
    const Time arrived = time();
    for (;;) {
      const Claim claim = co_await mechanic.acquire().priority(priority).preempt();
      const auto repair = co_await timeout(work).interruptible();
      if (repair) break;
      work -= repair.waited();
    }
    stay.add(time() - arrived);
  }

  Task jobs(Tally& stay, double rate, int priority) {
    Random random = stream(stay.name());
    for (;;) {
      co_await hold(random.negexp(rate));
      spawn(job(stay, priority, random.negexp(1)));
    }
  }
};

}  // namespace

int repair_shop_main(int argc, char** argv) {
  double urgent_rate = 0.2, routine_rate = 0.5;
  Program program{"A repair shop with one mechanic, where urgent jobs pre-empt routine ones."};
  program.flags.add("--urgent-rate", urgent_rate, "Urgent jobs in the mean time of a repair");
  program.flags.add("--routine-rate", routine_rate, "Routine jobs in that time");
  program.model = [&] {
    if (!(urgent_rate > 0 && routine_rate > 0 && urgent_rate + routine_rate < 1)) {
      throw InputError("both rates must be above 0, and together below 1, or the queue grows without end");
    }
    Model model = model_of<RepairShop>(1, urgent_rate, routine_rate);
    model.end = 200'000;
    return model;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::examples
