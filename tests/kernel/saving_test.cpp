// How often LPs are saved, and how much of them.
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace simwarp::testing {
namespace {

TEST(Saving, LpsLearnFromTheirRankThatRollbacksAreRare) {
  constexpr LpId lps = 400;
  const Model model = scripted(
      lps,
      [] {
        spawn([]() -> Task {
          std::vector<int> table(5000);
          for (Random random = stream("gap");; ++table[0]) co_await hold(random.negexp(1));
        });
      },
      1000);
  const Observed run = observe_on({.ranks = 2}, model);
  expect_same(run, observe(model));
  const std::uint64_t saved = run.results.ranks[0].states_saved + run.results.ranks[1].states_saved;
  EXPECT_GE(saved, lps);
  EXPECT_LE(saved, 3 * lps);
}

/// Each step changes `cells` words of a table, which also grows now and then.
Model large_tables(LpId lps, std::size_t bytes, int cells, Time end) {
  return scripted(
      lps,
      [=] {
        const auto tables = std::make_shared<std::deque<std::vector<std::uint64_t>>>();
        tables->emplace_back(bytes / 8);
        chatter([cells, tables, random = stream("cell")]() mutable {
          if (random.draw(0.002)) tables->emplace_back(10'000);
          for (int cell = 0; cell < cells; ++cell) {
            std::vector<std::uint64_t>& table = (*tables)[random.randint(0, std::ssize(*tables) - 1)];
            std::uint64_t& word = table[random.randint(0, 63) * (table.size() / 64)];
            add_to_digest(word = 3 * word + random.randint(1, 1000));
          }
        });
      },
      end);
}

TEST(Saving, AHugeLpWaitsForGvtRatherThanBeCopiedForAFewSteps) {
  const Model model = large_tables(2, 100'000'000, 1, 100);
  const Observed run = observe_on({.ranks = 2, .step = 50e-6, .jitter = 2e-6}, model);
  expect_same(run, observe(model));
  for (const RankProfile& rank : run.results.ranks) EXPECT_LT(rank.peak_optimism_bytes, 3'000'000U);
}

TEST(Saving, ALargeLpHasOneSnapshotAtATime) {
  const Model model = large_tables(2, 30'000'000, 1, 100);
  const Observed run = observe_on({.ranks = 2, .step = 1e-3, .jitter = 2e-3}, model);
  expect_same(run, observe(model));
  EXPECT_GT(run.results.events_rolled_back, 20U);
  EXPECT_GT(total_of(run.results, &RankProfile::states_saved), 10U);
  for (const RankProfile& rank : run.results.ranks) EXPECT_LT(rank.peak_optimism_bytes, 45'000'000U);
}

TEST(Saving, LargeLpsRollBackAsTheyGrow) {
  for (const std::uint64_t seed : seeds(4)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model =
        large_tables(6, std::size_t{1'500'000} + 300'000 * (seed % 4), 1 << (seed % 3 * 2), 40);
    const Observed run =
        observe_on({.ranks = 3, .seed = seed, .step = 100e-6, .jitter = 500e-6}, model, {.seed = seed});
    expect_same(run, observe(model, {.seed = seed}));
    EXPECT_GT(run.results.events_rolled_back, 20U);
  }
}

TEST(Saving, ATightMemoryLimitIsReportedAndDoesNotSaveLpsAgainAndAgain) {
  const Model model = large_tables(16, 600'000, 1, 300);
  const Network network{.ranks = 2, .step = 2e-6, .jitter = 1e-6};
  EXPECT_TRUE(observe_on(network, model).results.notes.empty());
  const Observed run = observe_on(network, model, {.memory_limit = 9'000'000});
  expect_same(run, observe(model));
  ASSERT_EQ(run.results.notes.size(), 1U);
  EXPECT_TRUE(run.results.notes[0].starts_with("The memory limit of 9 MB a rank held the run back"));
  for (const RankProfile& rank : run.results.ranks) {
    EXPECT_LT(rank.peak_optimism_bytes, 4'000'000U);
    EXPECT_LT(rank.states_saved, rank.events_committed / 10);
  }
}

}  // namespace
}  // namespace simwarp::testing
