// Seeded random models give the sequential answer on simulated ranks. SIMWARP_SOAK multiplies the seeds.
#include "tests/support/random_models.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/random_networks.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

/// Returns whether the interrupt came in time.
bool expect_same_until_interrupt(Network network, Model model, double mean_seconds) {
  network.interrupt_at = Random(network.seed).negexp(1 / mean_seconds);
  network.interrupted_rank = static_cast<int>(network.seed) % network.ranks;
  Observed got = observe_on(network, model);
  const bool is_partial = got.results.ending == Ending::interrupted;
  if (is_partial) model.end = got.results.end_time;
  const Observed wanted = observe(model);
  if (is_partial) got.results.ending = wanted.results.ending;
  expect_same(got, wanted);
  return is_partial;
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
    const Network network = random_network(seed, 5);
    const Model model = random_kernel_model(seed, 2 + static_cast<LpId>(seed % 7));
    partial += expect_same_until_interrupt(network, model, 50 * (network.jitter + 5e-6)) ? 1 : 0;
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(partial, std::ssize(seeds(1500)) / 2);
}

TEST(RandomModels, GiveTheSequentialAnswerThroughEveryChangeOfCourse) {
  int back_to_saving = 0;
  int from_restore_points = 0;
  int from_the_start = 0;
  std::uint64_t anti_messages = 0;
  for (const std::uint64_t seed : seeds(400)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = restless_model(seed);
    Traffic traffic;
    const Observed got =
        observe_on(restless_network(seed, 4), model, {.check_rollback = seed % 50 == 0}, &traffic);
    expect_same(got, observe(model));
    ASSERT_FALSE(HasFailure());
    back_to_saving += traffic.changes_of_saving >= 2 ? 1 : 0;
    for (const std::string& note : got.results.notes) {
      if (note.find("went back") != std::string::npos)
        ++(note.ends_with("to time 0.") ? from_the_start : from_restore_points);
    }
    anti_messages += got.results.anti_messages;
  }
  EXPECT_GT(back_to_saving, std::ssize(seeds(400)) / 10);
  EXPECT_GE(from_restore_points, std::ssize(seeds(400)) / 40);
  EXPECT_GE(from_the_start, std::ssize(seeds(400)) / 40);
  EXPECT_GT(anti_messages, 1000U);
}

TEST(RandomModels, InterruptedInAnyChangeOfCourseEqualASequentialRunToThatTime) {
  int partial = 0;
  for (const std::uint64_t seed : seeds(300)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Network network = restless_network(seed, 4);
    partial +=
        expect_same_until_interrupt(network, restless_model(seed), 200 * (network.jitter + 2e-6)) ? 1 : 0;
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(partial, std::ssize(seeds(300)) / 4);
}

TEST(RandomModels, FinishUnderATightMemoryLimit) {
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : seeds(30)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = random_kernel_model(seed, 6);
    const Observed got = observe_on(random_network(seed, 4), model, {.memory_limit = 150'000});
    expect_same(got, observe(model));
    rolled_back += got.results.events_rolled_back;
  }
  EXPECT_GT(rolled_back, 0U);
}

}  // namespace
}  // namespace simwarp::testing
