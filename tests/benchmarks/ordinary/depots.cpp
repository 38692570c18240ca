// A supply chain: depots sell from stock, and order from one another with a day or more on the road.
#include <simwarp/simwarp.hpp>
#include <string>
#include <vector>
using namespace simwarp;

constexpr int depots = 12'000;

struct Order {
  std::string customer;
  std::vector<int> amounts;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) { archive & customer & amounts; }
};
struct Delivery { int amount; };

struct Depot : LogicalProcess {
  Random random = stream("demand");
  Resource dock{"dock", 2};
  Tally stock_at_sale{"stock_at_sale"};
  Counter lost{"lost"};
  int stock = 60, on_order = 0;

  Depot() {
    on<Order>([this](const Order& order, LpId from) { spawn(ship(order.amounts.at(0), from)); });
    on<Delivery>([this](Delivery delivery) {
      stock += delivery.amount;
      on_order -= delivery.amount;
    });
  }

  Task ship(int amount, LpId to) {
    const auto place = co_await dock.acquire();
    co_await hold(random.uniform(0.05, 0.2));
    send(to, delay(random.uniform(1, 3)), Delivery{amount});
  }

  Task main() override {
    for (;;) {
      co_await hold(random.negexp(12));
      if (stock == 0) lost.add();
      else stock_at_sale.add(stock--);
      if (stock + on_order > 50) continue;
      on_order += 20;
      send(random.randint(0, depots - 1), delay(1), Order{"depot " + std::to_string(id()), {20}});
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Depot>(depots);
  model.end = 50;
  return run(argc, argv, model);
}
