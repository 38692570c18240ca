#include <simwarp/detail/kernel/frontend/experiment/spool.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <gtest/gtest.h>
#include <malloc.h>

#include <array>
#include <cstdlib>
#include <string>

namespace simwarp {
namespace {

/// Returns the bytes that the spool held.
std::size_t fill_and_read_back() {
  constexpr std::size_t count = 300'007;
  using Item = std::array<std::size_t, 11>;
  const std::size_t before = mallinfo2().uordblks;
  Spool<Item> spool(count);
  for (std::size_t turn = 0; turn < count; turn += 2) spool.set(turn * 3 % count, Item{turn * 3 % count + 1});
  std::size_t set = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t found = spool.get(index)[0];
    EXPECT_TRUE(found == 0 || found == index + 1);
    set += found > 0 ? 1 : 0;
  }
  EXPECT_EQ(set, count / 2 + 1);
  EXPECT_THROW(spool.get(count), Error);
  return mallinfo2().uordblks - before;
}

TEST(Spool, HoldsLittleOfALargeArray) { EXPECT_LT(fill_and_read_back(), 5'000'000U); }

TEST(Spool, LosesNothingWithoutATemporaryFolder) {
  const char* const before = std::getenv("TMPDIR");
  const std::string folder = before != nullptr ? before : "/tmp";
  setenv("TMPDIR", "/no/such/folder", 1);
  fill_and_read_back();
  setenv("TMPDIR", folder.c_str(), 1);
}

}  // namespace
}  // namespace simwarp
