// Banks with large maps of accounts. A payment to another bank takes a time that may be as short as you like.
#include <simwarp/simwarp.hpp>
#include <map>
using namespace simwarp;

constexpr int banks = 96, accounts = 8000;

struct Payment { int account; double amount; };

struct Bank : LogicalProcess {
  Random random = stream("payments");
  std::map<int, double> balances;
  Counter refused{"refused"};

  Bank() {
    for (int account = 0; account < accounts; ++account) balances[account] = 1000;
    on<Payment>([this](Payment payment) { balances[payment.account] += payment.amount; });
  }

  int anyone() { return random.randint(0, accounts - 1); }

  Task main() override {
    for (;;) {
      co_await hold(random.negexp(10));
      const double amount = random.negexp(1.0 / 200);
      double& balance = balances[anyone()];
      if (balance < amount) {
        refused.add();
        continue;
      }
      balance -= amount;
      if (random.draw(0.9)) balances[anyone()] += amount;
      else send(random.randint(0, banks - 1), delay(random.negexp(0.5)), Payment{anyone(), amount});
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Bank>(banks);
  model.end = 2000;
  return run(argc, argv, model);
}
