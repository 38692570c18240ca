// Seeded random models give the sequential answer on simulated ranks. SIMWARP_SOAK multiplies the seeds.
#include "tests/support/random_models.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

Network random_network(std::uint64_t seed, int most_ranks) {
  Random random(~seed);
  Network network{.ranks = static_cast<int>(random.randint(2, most_ranks)), .seed = seed};
  network.jitter = std::pow(10, random.uniform(-7, -4));
  network.stall_chance = random.uniform(0, 0.03);
  network.slow_rank = static_cast<int>(random.randint(0, 2 * network.ranks));
  return network;
}

TEST(RandomModels, GiveTheSequentialAnswerInEveryWay) {
  for (const auto make : random_models) {
    for (const std::uint64_t seed : seeds(6)) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      expect_same_everywhere(make(seed));
    }
  }
}

TEST(RandomModels, EndInEveryWayAndEveryGvtPhaseWithTheSequentialAnswer) {
  std::map<std::string, int> endings;
  std::uint64_t anti_messages = 0;
  std::uint64_t replayed = 0;
  for (const std::uint64_t seed : seeds(600)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_kernel_model(seed);
    const Options options{.check_rollback = seed % 50 == 0};
    const Observed wanted = observe(model);
    const Observed got = observe_on(random_network(seed, 9), model, options);
    expect_same(got, wanted);
    ASSERT_FALSE(HasFailure());
    ++endings[!wanted.error.empty() ? "error" : wanted.results.ending == Ending::stopped ? "stop" : "end"];
    EXPECT_EQ(wanted.error.find("no answer"), std::string::npos);
    anti_messages += got.results.anti_messages;
    for (const RankProfile& rank : got.results.ranks) replayed += rank.events_replayed;
  }
  EXPECT_EQ(endings.size(), 3U);
  EXPECT_GT(anti_messages, 1000U);
  EXPECT_GT(replayed, 1000U);
}

TEST(RandomModels, GiveTheSequentialAnswerOnHundredsOfRanks) {
  for (const auto& [ranks, lps] : {std::pair{64, 300}, {256, 400}, {256, 30}}) {
    SCOPED_TRACE(std::to_string(lps) + " LPs on " + std::to_string(ranks) + " ranks");
    std::uint64_t seed = static_cast<std::uint64_t>(lps);
    while (!observe(random_kernel_model(seed, lps)).error.empty()) ++seed;
    Model model = random_kernel_model(seed, lps);
    model.end = 25;
    const Observed got = observe_on({.ranks = ranks, .seed = seed, .stall_chance = 0.001}, model);
    expect_same(got, observe(model));
    EXPECT_GT(got.results.anti_messages, 0U);
  }
}

TEST(RandomModels, InterruptedAtAnyMomentEqualASequentialRunToThatTime) {
  int partial = 0;
  for (const std::uint64_t seed : seeds(1500)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Model model = random_kernel_model(seed, 2 + static_cast<LpId>(seed % 7));
    Network network = random_network(seed, 5);
    network.interrupt_at = Random(seed).negexp(1 / (50 * (network.jitter + 5e-6)));
    network.interrupted_rank = static_cast<int>(seed) % network.ranks;
    Observed got = observe_on(network, model);
    if (got.results.ending == Ending::interrupted) {
      ++partial;
      model.end = got.results.end_time;
    }
    const Observed wanted = observe(model);
    if (got.results.ending == Ending::interrupted) got.results.ending = wanted.results.ending;
    expect_same(got, wanted);
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(partial, std::ssize(seeds(1500)) / 2);
}

TEST(RandomModels, FinishUnderATightMemoryLimit) {
  for (const std::uint64_t seed : seeds(30)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_kernel_model(seed, 6);
    expect_same(observe_on(random_network(seed, 4), model, {.memory_limit = 150'000}), observe(model));
  }
}

}  // namespace
}  // namespace simwarp::testing
