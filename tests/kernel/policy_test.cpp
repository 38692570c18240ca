// The optimistic engine's rules of thumb, without a network.
#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/time_warp/policy/rules.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace simwarp::detail {
namespace {

/// The later half of a run that would take 2 s. Its progress goes with the `power`th root of its steps.
rules::Stretch stretch_until(double elapsed, double stepping_share, double power = 1) {
  const auto survey_at = [&](double clock) {
    return Survey{.steps_standing = 1e5 * clock,
                  .steps_taken = 1e5 * clock,
                  .stepping_seconds = 2 * stepping_share * clock,
                  .elapsed = clock};
  };
  return {survey_at(elapsed / 2),
          survey_at(elapsed),
          std::pow(elapsed / 4, 1 / power),
          std::pow(elapsed / 2, 1 / power),
          0,
          2,
          false};
}

TEST(Rules, GiveUpARunThatLosesBeforeThatCostsATwentiethOfIt) {
  EXPECT_FALSE(rules::is_losing(stretch_until(0.01, 0.45)));
  EXPECT_TRUE(rules::is_losing(stretch_until(0.06, 0.45)));
  EXPECT_FALSE(rules::is_losing(stretch_until(0.06, 0.7)));
}

TEST(Rules, KeepARunThatIsTooFarOnForAFreshStart) { EXPECT_FALSE(rules::is_losing(stretch_until(1, 0.45))); }

TEST(Rules, WaitForAModelThatIsGettingBusier) {
  EXPECT_TRUE(rules::is_losing(stretch_until(0.2, 0.05)));
  EXPECT_FALSE(rules::is_losing(stretch_until(0.2, 0.05, 4)));
  EXPECT_TRUE(rules::is_losing(stretch_until(0.4, 0.05, 4)));
}

TEST(Rules, KeepALookaheadThatTheyWouldNotTakeUp) {
  const rules::Window narrow{.steps = 5, .step_seconds = 100e-9, .bytes_of_lp = 200, .round_seconds = 0};
  EXPECT_FALSE(rules::lookahead_pays(narrow, false));
  EXPECT_TRUE(rules::lookahead_pays(narrow, true));
}

TEST(Rules, SaveALargeLpOnlyIfItsRollbacksAreRare) {
  EXPECT_TRUE(rules::saving_pays(1000, 1e-6, 0, 1e-9));
  EXPECT_FALSE(rules::saving_pays(10'000'000, 1e-3, 100, 5e-6));
  EXPECT_TRUE(rules::saving_pays(10'000'000, 1e-3, 10'000, 5e-6));
}

TEST(Rules, SpaceSnapshotsByTheSquareRoot) {
  EXPECT_DOUBLE_EQ(rules::snapshot_interval(2, 100, true), 20);
  EXPECT_DOUBLE_EQ(rules::snapshot_interval(2, 400, true), 40);
}

TEST(Placement, SharesAnyBandOfALargeModelBetweenTheRanks) {
  Model model;
  model.lps = 300'007;
  for (const int ranks : {2, 3}) {
    const Placement placement(model, 1, ranks);
    EXPECT_NEAR(placement.size(), 300'007.0 / ranks, 1000);
    for (std::uint32_t first = 0; first < 240'000; first += 10'000) {
      double held = 0;
      for (std::uint32_t lp = first; lp < first + 60'000; ++lp) held += placement.holds(lp) ? 1 : 0;
      EXPECT_NEAR(held / 60'000, 1.0 / ranks, 0.1);
    }
  }
}

}  // namespace
}  // namespace simwarp::detail
