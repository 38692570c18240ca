#include "tests/messaging/traders.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

struct Crier : LogicalProcess {
  Crier() {
    on<int>(
        [](int number, LpId sender) { print(id(), " hears ", number, " from ", sender, " at ", time()); });
    if (id() == 2) broadcast(at(3), 7);
  }
  Task main() override {
    co_await hold(1);
    if (id() == 1) {
      send(0, 1);
      broadcast(2);
      send(0, 3);
    }
    co_await passivate();
  }
  void finish() override { broadcast(0); }
};

TEST(Broadcast, ReachesEveryLpInTheOrderOfSending) {
  EXPECT_EQ(expect_same_without_rollbacks(model_of<Crier>(3)).output,
            "0 hears 1 from 1 at 1\n0 hears 2 from 1 at 1\n0 hears 3 from 1 at 1\n1 hears 2 from 1 at 1\n"
            "2 hears 2 from 1 at 1\n0 hears 7 from 2 at 3\n1 hears 7 from 2 at 3\n2 hears 7 from 2 at 3\n");
}

TEST(Broadcast, TakesOneMessageARank) {
  struct Listener : LogicalProcess {
    Listener() {
      on<int>([this](int) { heard.add(); });
      if (id() == 0) broadcast(at(1), 7);
    }
    Counter heard{"heard"};
  };
  const Results results = simulate_on({.ranks = 4}, model_of<Listener>(1000));
  EXPECT_EQ(results.statistic("heard").figure("count"), 1000);
  EXPECT_EQ(total_of(results, &RankProfile::messages_sent), 3U);
}

TEST(Broadcast, IsRefusedWhereASendIs) {
  Model model = model_of<Crier>(3);
  model.lookahead = 4;
  EXPECT_EQ(observe(model).error,
            "LP 2, at time 0: a broadcast cannot go out for time 3, inside the declared lookahead of 4");
}

TEST(Broadcast, IsUndoneWithItsStep) {
  for (const std::uint64_t seed : seeds(5)) {
    EXPECT_GT(expect_same_everywhere(traders(12, 0.1, 30), {.seed = seed})
                  .results.statistic("heard")
                  .figure("count"),
              0);
  }
}

TEST(Broadcast, SurvivesRelaysMovesAndGoingBack) {
  std::uint64_t anti_messages = 0;
  for (const std::uint64_t seed : seeds(6)) {
    SCOPED_TRACE(seed);
    const Model model = traders(40, 0.02, 40, seed % 2 == 0 ? 0 : 0.3);
    const Observed wanted = observe(model, {.seed = seed});
    for (const Network& network :
         {Network{.ranks = 20, .seed = seed, .tuning{.may_give_up = false, .most_partners = 1}},
          restless_network(seed)}) {
      const Observed got = observe_on(network, model, {.seed = seed});
      expect_same(got, wanted);
      anti_messages += got.results.anti_messages;
    }
  }
  EXPECT_GT(anti_messages, 0U);
}

}  // namespace
}  // namespace simwarp::testing
