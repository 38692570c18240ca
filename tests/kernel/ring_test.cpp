// The ring that carries batches through shared memory.
#include <simwarp/detail/kernel/substrate/transport/ring.hpp>
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>

#include <thread>

namespace simwarp::detail {
namespace {

/// Of any size up to five times the ring's, and with no zero byte to pass for a frame that is yet to come.
std::string numbered_batch(int number) {
  Random random(static_cast<std::uint64_t>(number));
  const auto size = static_cast<std::size_t>(std::pow(20'000, random.uniform01()));
  return std::string(size, static_cast<char>(1 + number % 255));
}

TEST(SharedRing, CarriesBatchesOfAnySizeWholeAndInOrder) {
  constexpr int batches = 5000;
  constexpr std::size_t capacity = 4096;
  alignas(SharedRing::line) std::array<char, SharedRing::footprint(capacity)> memory{};
  const SharedRing ring{memory.data(), capacity};
  const std::jthread sender([&] {
    RingWriter writer(ring);
    for (int number = 0; number < batches; ++number) writer.send(numbered_batch(number));
    while (!writer.catch_up()) std::this_thread::yield();
  });
  RingReader reader(ring);
  int wrong = 0;
  for (int number = 0; number < batches; ++number) {
    std::string_view batch;
    while ((batch = reader.receive()).empty()) std::this_thread::yield();
    wrong += batch != numbered_batch(number) ? 1 : 0;
    reader.release();
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_TRUE(reader.receive().empty());
}

}  // namespace
}  // namespace simwarp::detail
