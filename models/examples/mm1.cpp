// M/M/1: two processes and an unbounded queue. The mean time in the system is 1 / (service - arrival rate).
#include <simwarp/simwarp.hpp>

#include <deque>

namespace simwarp::examples {
namespace {

struct Mm1 : LogicalProcess {
  Mm1(double arrivals, double services, std::int64_t count)
      : arrival_rate(arrivals), service_rate(services), customers(count) {}

  double arrival_rate, service_rate;
  std::int64_t customers;
  std::deque<Time> queue;  // of the customers' times of arrival
  Tally time_in_system{"time_in_system"};

  Task arrive() {
    Random random = stream("arrivals");
    for (std::int64_t customer = 0; customer < customers; ++customer) {
      co_await hold(random.negexp(arrival_rate));
      queue.push_back(time());
      if (queue.size() == 1) schedule(main_process());
    }
  }

  Task main() override {
    spawn(arrive());
    Random random = stream("service");
    for (std::int64_t customer = 0; customer < customers; ++customer) {
      if (queue.empty()) co_await passivate();
      co_await hold(random.negexp(service_rate));
      time_in_system.add(time() - queue.front());
      queue.pop_front();
    }
  }
};

}  // namespace

int mm1_main(int argc, char** argv) {
  double arrival_rate = 0.9, service_rate = 1;
  std::int64_t customers = 0;
  Program program{"M/M/1: one server, with exponential times between arrivals and of service."};
  program.flags.add("--arrival-rate", arrival_rate, "Arrivals in a unit of time");
  program.flags.add("--service-rate", service_rate, "Services in a unit of time, while busy");
  program.flags.add("--customers", customers, "Customers to serve; 0 for all who come before the end");
  program.model = [&] {
    if (!(0 < arrival_rate && arrival_rate < forever && 0 < service_rate))
      throw InputError("rates must be above 0 and finite");
    if (customers < 0) throw InputError("--customers must be 0 or more");
    Model model = model_of<Mm1>(1, arrival_rate, service_rate, customers > 0 ? customers : unbounded);
    if (customers == 0) model.end = 1'000'000;
    return model;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::examples
