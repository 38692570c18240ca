// What the logs, the held output and the budget let go of once GVT has passed it, each without an engine.
#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>
#include <simwarp/detail/kernel/time_warp/policy/budget.hpp>
#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>

namespace simwarp::detail {
namespace {

TEST(StepLog, FreesAnEpochOnlyWhenGvtHasPassedItsLatestStep) {
  StepLog log;
  for (const Time latest : {5, 3, 9}) {
    log.reserve(100);
    log.note_step({latest, 1});
    log.note_step({1, 0});
    log.close_epoch();
  }
  EXPECT_EQ(log.first_needed_epoch({5, 1}), 1U);
  EXPECT_EQ(log.first_needed_epoch({5, 2}), 3U);
  log.free_before(3);
  EXPECT_FALSE(log.holds(2));
  EXPECT_TRUE(log.holds(3));
  log.free_before(log.first_needed_epoch({10, 0}));
  EXPECT_TRUE(log.empty());
}

TEST(StepLog, KeepsWhatWasWrittenAcrossPages) {
  StepLog log;
  std::vector<std::span<std::byte>> entries;
  for (std::size_t size = 1; size < 200'000; size = size * 9 / 8 + 1)
    std::ranges::fill(entries.emplace_back(log.reserve(size), size), static_cast<std::byte>(size));
  for (const std::span<std::byte> entry : entries)
    ASSERT_EQ(std::ranges::count(entry, static_cast<std::byte>(entry.size())), std::ssize(entry));
}

TEST(HeldOutput, DropsWhatIsUndoneAndReleasesOnlyWhatIsBeforeGvt) {
  HeldOutput held(1);
  for (const Time time : {1, 2, 3}) {
    std::vector<Effect> effects{{.kind = time == 3 ? Effect::Kind::stop : Effect::Kind::line}};
    held.enter(0, Key::of_notices(time, 0), effects);
  }
  EXPECT_EQ(held.first_stop().time, 3);
  held.roll_back(0, Key::of_notices(3, 0));
  EXPECT_EQ(held.first_stop().time, forever);
  EXPECT_EQ(held.commit({}, {2, 0}).size(), sizeof(EffectHead));
  EXPECT_EQ(held.commit({}, {forever, 0}).size(), sizeof(EffectHead));
  EXPECT_EQ(held.bytes(), 0U);
}

TEST(Budget, GivesBackWhatWasSentOnlyOnceItIsCommitted) {
  Budget budget(8000, 2);
  EXPECT_EQ(budget.may_still_send(), 1000U);
  budget.note_sent({4, 0}, 600);
  budget.note_sent({6, 0}, 600);
  budget.commit({4, 0});
  EXPECT_EQ(budget.may_still_send(), 0U);
  budget.commit({5, 0});
  EXPECT_EQ(budget.may_still_send(), 400U);
}

TEST(Budget, LeavesLogsThreeQuartersOfWhatTheModelLeaves) {
  EXPECT_EQ(Budget(8000, 2).for_logs(4000), 3000U);
  EXPECT_EQ(Budget(8000, 2).for_logs(9000), 0U);
}

}  // namespace
}  // namespace simwarp::detail
