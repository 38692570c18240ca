// Memory that a step frees is not its LP's for ever, and giving it up changes no result.
#include "tests/support/engines.hpp"
#include "tests/support/random_networks.hpp"
#include "tests/support/scripted.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <list>
#include <map>

namespace simwarp::testing {
namespace {

constexpr std::size_t megabyte = 1'000'000;

void expect_to_fit(const Model& model, std::size_t limit) {
  const Observed wanted = observe(model);
  ASSERT_EQ(wanted.error, "");
  expect_same(observe(model, {.memory_limit = limit}), wanted);
  const Observed parallel = observe_on({.ranks = 2}, model, {.memory_limit = limit});
  expect_same(parallel, wanted);
  EXPECT_GT(parallel.results.events_rolled_back, 0U);
}

TEST(FreedMemory, OfOneStepServesTheNextLp) {
  const auto work = [] {
    const std::vector<char> scratch(megabyte, 1);
    add_to_digest(scratch[static_cast<std::size_t>(id())]);
  };
  expect_to_fit(scripted(
                    200, [=] { chatter(work); }, 2),
                20 * megabyte);
}

Task grow_and_shrink_in_turn() {
  co_await hold(static_cast<Time>(id()));
  std::list<std::array<double, 100>> many(1000);
  co_await hold(0.5);
  add_to_digest(many.size());
}

TEST(FreedMemory, OfAnLpThatShrinksNoLongerCounts) {
  const auto set_up = [] {
    chatter();
    spawn(grow_and_shrink_in_turn());
  };
  expect_to_fit(scripted(100, set_up, 101), 30 * megabyte);
}

TEST(FreedMemory, OfALargeMessageGoesWithIt) {
  const auto set_up = [] {
    chatter();
    on<std::vector<double>>([](const std::vector<double>& load) {
      add_to_digest(load.size());
      send((id() + 1) % lp_count(), delay(0.1), load);
    });
    if (id() == 0) send(0, std::vector<double>(megabyte / 8));
  };
  expect_to_fit(scripted(200, set_up, 21), 40 * megabyte);
}

/// Each LP fills and empties a store of blocks of all sizes, and digests their contents and their order in
/// memory. `ballast` makes it a large LP.
Model tides(std::size_t ballast, std::size_t largest_block, Time end) {
  const auto set_up = [=] {
    using Block = std::vector<std::uint64_t>;
    chatter([=, fixed = std::make_shared<Block>(ballast / 8), blocks = std::make_shared<std::list<Block>>(),
             random = stream("tide")]() mutable {
      if (random.draw(0.15)) blocks->remove_if([&](const Block&) { return random.draw(0.9); });
      for (std::int64_t more = random.randint(0, 4); more > 0; --more) {
        const double words = std::pow(static_cast<double>(largest_block) / 8, random.uniform(0, 1));
        blocks->emplace_back(static_cast<std::size_t>(words), random.randint(0, 1000));
      }
      std::map<const void*, std::uint64_t> by_address;
      for (Block& block : *blocks) by_address[block.data()] = block.front() + ++block.back();
      for (const auto& [address, value] : by_address) add_to_digest(value);
      if (!fixed->empty()) add_to_digest(++(*fixed)[random.randint(0, std::ssize(*fixed) - 1)]);
    });
  };
  return scripted(6, set_up, end);
}

TEST(FreedMemory, ComesBackInARollbackAndAfterAMove) {
  std::uint64_t moved = 0;
  for (const std::uint64_t seed : seeds(6)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = tides(seed % 2 == 0 ? 0 : 3 * megabyte, 2 * megabyte, 25);
    Network network{.ranks = 3, .seed = seed, .step = 100e-6, .jitter = 500e-6};
    if (seed % 3 == 0) network = with_forced_moves(network);
    const Observed got = observe_on(network, model, {.seed = seed});
    expect_same(got, observe(model, {.seed = seed}));
    EXPECT_GT(got.results.events_rolled_back, 0U);
    moved += total_of(got.results, &RankProfile::lps_moved_in);
  }
  EXPECT_TRUE(moved > 0 || seeds(6).size() < 3);
}

}  // namespace
}  // namespace simwarp::testing
