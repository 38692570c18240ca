// How often LPs are saved.
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace simwarp::testing
