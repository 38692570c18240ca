// services.cpp, written with ask. It takes the same steps, and gives the same digest.
#include <simwarp/messaging.hpp>
using namespace simwarp;

constexpr int sites = 512, users = 20;
struct Request {};

struct Site : LogicalProcess {
  Random random = stream("users");
  Resource workers{"workers", 4};
  Tally response{"response"};

  Site() { on<Question<Request>>([this](Question<Request> question) { spawn(serve(question)); }); }

  Task serve(Question<Request> question) {
    const auto worker = co_await workers.acquire();
    co_await hold(random.negexp(1 / 0.15));
    question.reply();
  }

  Task user() {
    for (;;) {
      co_await hold(random.negexp(1.0 / 2));
      const Time began = time();
      for (int call = 0; call < 3; ++call) {
        const LpId near = (id() + sites + random.randint(-4, 4)) % sites;
        const LpId site = random.draw(0.97) ? near : random.randint(0, sites - 1);
        co_await ask(site, Request{});
      }
      response.add(time() - began);
    }
  }

  Task main() override {
    for (int count = 1; count < users; ++count) spawn(user());
    co_await user();
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Site>(sites);
  model.end = 220;
  return run(argc, argv, model);
}
