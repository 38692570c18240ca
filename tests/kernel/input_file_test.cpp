// A file that is read in parts, and a cache of it that LPs fill.
#include <simwarp/input.hpp>

#include "tests/support/scratch_file.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <map>

namespace simwarp::testing {
namespace {

std::string numbered_text() {
  std::string text;
  for (int number = 100'000; number < 150'000; ++number) text += std::to_string(number);
  return text;
}

TEST(InputFile, GivesAnyPartAndKeepsItWhenTheFileChanges) {
  const std::string text = numbered_text();
  const ScratchFile scratch(text);
  const InputFile file({}, scratch.path);
  EXPECT_EQ(file.size(), std::ssize(text));
  EXPECT_EQ(file.read(30'000, 70'000), text.substr(30'000, 70'000));
  EXPECT_EQ(file.read(file.size() - 3, 10), "999");
  EXPECT_EQ(file.read(file.size() + 1, 10), "");
  EXPECT_THROW(file.read(-1, 10), InputError);
  std::ofstream(scratch.path) << std::string(text.size() + 1, 'x');
  EXPECT_EQ(file.read(240'000, 6), "140000");
  EXPECT_THROW(InputFile({}, scratch.path + "-missing"), InputError);
}

TEST(InputFile, WithoutRoomForACopyRefusesAChangedFile) {
  const ScratchFile scratch(numbered_text());
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const InputFile file({}, scratch.path);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(file.read(240'000, 6), "140000");
  std::ofstream(scratch.path, std::ios::app) << 'x';
  EXPECT_THROW(file.read(240'000, 6), InputError);
}

TEST(ScratchMemory, HoldsACacheThatOutlivesUndoneSteps) {
  const ScratchFile scratch(numbered_text());
  const InputFile file({}, scratch.path);
  std::map<int, std::string> cache;
  const auto number_at = [&](int place) {
    const ScratchMemory outside;
    if (!cache.contains(place)) cache[place] = file.read(6 * std::int64_t{place}, 6) + std::string(40, ' ');
    return std::stoi(cache[place]);
  };
  const Model model = scripted(
      4,
      [&] {
        on<int>([&](int place) {
          if (number_at(place) != 100'000 + place) throw Error("the cache is damaged");
          send((id() + 1) % 4, delay(1), (place + 7) % 20);
        });
        send(id(), static_cast<int>(id()));
      },
      100);
  EXPECT_GT(simulate(model, {.check_rollback = true}).events_committed, 400U);
  EXPECT_EQ(cache.size(), 20U);
}

}  // namespace
}  // namespace simwarp::testing
