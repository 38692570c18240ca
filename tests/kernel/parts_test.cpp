// The heap, the logs and the budget, each without an engine.
#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>
#include <simwarp/detail/kernel/time_warp/policy/budget.hpp>
#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>
#include <simwarp/detail/lp/memory/heap.hpp>
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>

namespace simwarp::detail {
namespace {

class BareHeap : public ::testing::Test {
 protected:
  BareHeap() {
    context.heaps = &account;
    const Heap::Span room = Heap::open();
    heap = new (room.begin) Heap(sizeof(Heap), room.size);
    heap->close_first_chunk();
  }
  ~BareHeap() override { context.heaps = nullptr; }

  std::vector<std::byte> image() const {
    std::vector<std::byte> bytes(heap->image_size());
    heap->save(bytes.data());
    return bytes;
  }

  Region::Lease lease;
  HeapAccount account;
  Heap* heap = nullptr;
};

TEST_F(BareHeap, GivesBlocksThatAreAlignedAndNeverOverlap) {
  Random random(1);
  std::vector<std::span<char>> blocks;
  for (int turn = 0; turn < 3000; ++turn) {
    const auto size = static_cast<std::size_t>(random.negexp(1.0 / 300)) + 1;
    const std::size_t alignment = std::size_t{16} << random.randint(0, 4);
    auto* block = static_cast<char*>(heap->allocate(size, alignment));
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(block) % alignment, 0U);
    std::ranges::fill(blocks.emplace_back(block, size), static_cast<char>(size));
    if (random.draw(0.5)) continue;
    std::swap(blocks[random.randint(0, std::ssize(blocks) - 1)], blocks.back());
    heap->deallocate(blocks.back().data());
    blocks.pop_back();
  }
  for (const std::span<char> block : blocks)
    ASSERT_EQ(std::ranges::count(block, static_cast<char>(block.size())), std::ssize(block));
}

TEST_F(BareHeap, UsesAFreedBlockAgain) {
  heap->deallocate(heap->allocate(1000));
  const std::size_t before = account.bytes;
  for (int turn = 0; turn < 1000; ++turn) heap->deallocate(heap->allocate(1000));
  EXPECT_EQ(account.bytes, before);
}

TEST_F(BareHeap, ComesBackFromAnImageAndThenGivesTheSameAddresses) {
  auto* kept = new (heap->allocate(sizeof(int))) int(7);
  const std::vector<std::byte> before = image();
  const auto take_blocks = [&] {
    return std::array{heap->allocate(5000), heap->allocate(40), heap->allocate(90'000)};
  };
  const auto first = take_blocks();
  *kept = 8;
  heap->restore(before.data());
  EXPECT_EQ(*kept, 7);
  EXPECT_EQ(image(), before);
  EXPECT_EQ(take_blocks(), first);
}

TEST_F(BareHeap, GivesUpWhatAStepHasFreedAndGetsItBackFromAnImage) {
  std::vector<int*> blocks;
  for (int number = 0; number < 5000; ++number) blocks.push_back(new (heap->allocate(200)) int(number));
  heap->end_step();
  const std::vector<std::byte> full = image();
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    if (number != 2500) heap->deallocate(blocks[number]);
  }
  heap->end_step();
  EXPECT_LT(account.bytes, 4000U);
  EXPECT_LT(heap->image_size(), 20'000U);
  EXPECT_EQ(*blocks[2500], 2500);

  std::memset(heap->allocate(3000), 0xFF, 3000);
  heap->restore(full.data());
  EXPECT_GT(account.bytes, 1'000'000U);
  for (int number = 0; number < 5000; ++number) ASSERT_EQ(*blocks[number], number);
}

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
