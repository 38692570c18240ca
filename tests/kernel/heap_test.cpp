// An LP's heap and its images, without an engine.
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
  blocks.reserve(5000);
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

}  // namespace
}  // namespace simwarp::detail
