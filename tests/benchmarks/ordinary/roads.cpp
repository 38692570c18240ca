// A city's roads: cars queue at junctions whose ids say nothing of where they lie, and move on with no delay.
#include <simwarp/simwarp.hpp>
using namespace simwarp;

constexpr int side = 50, junctions = side * side;

// 1237 and 673 are inverses modulo 2500.
LpId junction_at(int x, int y) { return ((y + side) % side * side + (x + side) % side) * 1237 % junctions; }

struct Car { Time set_out; int turns_left; };

struct Junction : LogicalProcess {
  Random random = stream("traffic");
  const int place = id() * 673 % junctions;
  Resource crossing{"crossing", 1};
  Tally trip{"trip"};

  Junction() { on<Car>([this](Car car) { spawn(drive(car)); }); }

  Task drive(Car car) {
    co_await hold(random.uniform(10, 40));
    {
      const auto turn = co_await crossing.acquire();
      co_await hold(random.uniform(1, 3));
    }
    if (car.turns_left == 0) {
      trip.add(time() - car.set_out);
      co_return;
    }
    const int step = random.draw(0.5) ? 1 : -1, x = place % side, y = place / side;
    send(random.draw(0.5) ? junction_at(x + step, y) : junction_at(x, y + step), Car{car.set_out, car.turns_left - 1});
  }

  Task main() override {
    for (;;) {
      co_await hold(random.negexp(1.0 / 100));
      spawn(drive({time(), 12}));
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Junction>(junctions);
  model.end = 5000;
  return run(argc, argv, model);
}
