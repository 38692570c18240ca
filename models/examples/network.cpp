// A Jackson network with one queue in each LP. Service takes 1 on average. A customer who is served leaves
// with probability p, or else travels for 1 to any queue. With a arrivals from outside at each, the mean time
// in the network is 1 / (p - a) + (1 - p) / p.
#include <simwarp/simwarp.hpp>

namespace simwarp::examples {
namespace {

struct NetworkCustomer {
  Time entered;
};

struct NetworkQueue : LogicalProcess {
  NetworkQueue(double arrivals, double leaving) : arrival_rate(arrivals), leave(leaving) {}

  double arrival_rate, leave;
  Inbox<NetworkCustomer> customers;
  Tally time_in_network{"time_in_network"};

  Task arrive() {
    Random random = stream("arrivals");
    for (;;) {
      co_await hold(random.negexp(arrival_rate));
      send(id(), NetworkCustomer{time()});
    }
  }

  Task main() override {
    spawn(arrive());
    Random random = stream("service");
    for (;;) {
      const NetworkCustomer customer = co_await customers.receive();
      co_await hold(random.negexp(1));
      if (random.draw(leave)) {
        time_in_network.add(time() - customer.entered);
      } else {
        send(random.randint(0, lp_count() - 1), delay(1), customer);
      }
    }
  }
};

}  // namespace

int network_main(int argc, char** argv) {
  LpId queues = 1000;
  double arrival_rate = 0.15, leave = 0.25;
  Program program{"A network of queues, one to an LP. Try it under mpirun."};
  program.flags.add("--queues", queues, "Queues");
  program.flags.add("--arrival-rate", arrival_rate, "Arrivals from outside at each, in a mean service time");
  program.flags.add("--leave", leave, "Probability of leaving after a service");
  program.model = [&] {
    if (queues < 1) throw InputError("--queues must be 1 or more");
    if (!(0 < arrival_rate && arrival_rate < leave && leave <= 1)) {
      throw InputError("a stable network needs 0 < --arrival-rate < --leave <= 1");
    }
    Model model = model_of<NetworkQueue>(queues, arrival_rate, leave);
    model.warmup = 200;
    model.end = 2000;
    return model;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::examples
