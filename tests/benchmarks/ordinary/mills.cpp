// Mills in a ring: three stages with small stores between them, and a lorry to the next mill.
#include <simwarp/simwarp.hpp>
using namespace simwarp;

constexpr int mills = 3000;

struct Load { Time left_at; };

struct Mill : LogicalProcess {
  Random random = stream("stages");
  Inbox<Load> yard;
  Store<Load> cut{2}, dried{2};
  Tally lap{"lap"};

  Task saw() {
    for (;;) {
      const Load load = co_await yard.receive();
      co_await hold(random.negexp(1));
      co_await cut.put(load);
    }
  }

  Task dry() {
    for (;;) {
      const Load load = co_await cut.get();
      co_await hold(random.negexp(1));
      co_await dried.put(load);
    }
  }

  Task main() override {
    spawn(saw());
    spawn(dry());
    for (int load = 0; load < 8; ++load) send(id(), Load{0});
    for (;;) {
      const Load load = co_await dried.get();
      co_await hold(random.negexp(1));
      lap.add(time() - load.left_at);
      send((id() + 1) % mills, delay(2), Load{time()});
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Mill>(mills);
  model.end = 1500;
  return run(argc, argv, model);
}
