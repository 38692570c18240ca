// What survives a rollback, what --check-rollback finds, and the memory that optimism holds.
#include "models/phold/phold.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>
#include <simwarp/detail/kernel/population/rollback_check.hpp>

#include <list>
#include <optional>

namespace simwarp::testing {
namespace {

TEST(Heap, BlocksOfAnySizeAndAlignmentKeepTheirBytesAndOrderThroughRollbacks) {
  struct alignas(256) Wide {
    int value = 7;
  };
  const Model model = scripted(
      4,
      [] {
        chatter([blocks = std::map<const char*, std::shared_ptr<std::string>>(),
                 random = stream("sizes")]() mutable {
          const auto size = static_cast<std::size_t>(std::pow(2, random.uniform(4, 14)));
          const auto text = std::make_shared<std::string>(size, static_cast<char>(size));
          blocks[text->data()] = text;
          if (blocks.size() > 8) blocks.erase(std::next(blocks.begin(), random.randint(0, 8)));
          for (const auto& [address, kept] : blocks) {
            if (kept->find_first_not_of(static_cast<char>(kept->size())) != std::string::npos)
              throw Error("overwritten");
          }
          const auto wide = std::make_unique<Wide>();
          if (reinterpret_cast<std::uintptr_t>(wide.get()) % 256 != 0) throw Error("misaligned");
          add_to_digest(blocks.begin()->second->size());
        });
      },
      60);
  const Observed wanted = observe(model);
  EXPECT_EQ(wanted.error, "");
  const Observed got = observe_on({}, model);
  expect_same(got, wanted);
  EXPECT_GT(got.results.events_rolled_back, 0U);
}

TEST(Heap, AStaticFirstReachedInAStepOutlivesItsRollback) {
  const Model model = scripted(
      4,
      [] {
        chatter([] {
          static const std::list<std::string> names(50, "a name that is too long for a small string");
          const std::vector<int> scribble(1000, -1);
          print(names.back(), scribble.size());
        });
      },
      20);
  const Observed first = observe(model, {.check_rollback = true});
  EXPECT_EQ(first.error, "");
  expect_same(expect_same_everywhere(model), first);
}

TEST(Heap, AMillionSmallLpsTakeAFewHundredBytesEach) {
  const Model model = phold::model({.lps = 1'000'000, .events_per_lp = 1}, 0.2);
  EXPECT_GT(simulate(model, {.memory_limit = 350'000'000}).events_committed, 50'000U);
}

TEST(Heap, AnLpOf100MegabytesRollsBack) {
  const Model model = scripted(
      2,
      [] {
        chatter([state = std::make_shared<std::vector<std::uint64_t>>(id() == 0 ? 12'500'000 : 1),
                 random = stream("cell")]() mutable {
          add_to_digest(++(*state)[static_cast<std::size_t>(random.randint(0, 9)) * (state->size() / 10)]);
        });
      },
      30);  // it is saved only once waiting for GVT has cost as much
  std::uint64_t rollbacks = 0;
  for (std::uint64_t seed = 1; rollbacks == 0; ++seed) {
    ASSERT_LT(seed, 10U);
    const Observed run =
        observe_on({.ranks = 2, .seed = seed, .step = 10e-3, .slow_rank = 1, .slowness = 5}, model);
    expect_same(run, observe(model));
    rollbacks = run.results.ranks[0].rollbacks;
  }
}

TEST(Heap, AnImpossibleAllocationIsAnErrorThatSaysSo) {
  const Model model = scripted(1, [] { chatter([] { print(std::string(std::size_t{1} << 45, 'x')); }); });
  EXPECT_EQ(observe(model).error,
            "LP 0, at time 0: the model does not fit in memory (the step took the testing::Chatter that LP 0 "
            "sent at time 0)");
}

std::string leak_found(const std::function<void()>& at_time_5) {
  const Model model = scripted(3, [&] {
    on<int>([&](int) { at_time_5(); });
    on<long>([](long) {});
    if (id() == 2) send(2, delay(5), 0);
  });
  const Observed run = observe(model, {.check_rollback = true});
  expect_same(observe_on({}, model, {.check_rollback = true}), run);
  return run.error;
}

constexpr std::string_view leak_at_5 = "LP 2, at time 5: the model keeps state outside its LP";

TEST(RollbackCheck, FindsOutsideStateThatShapesAStep) {
  long outside = 0;
  EXPECT_TRUE(leak_found([&] { send(0, delay(static_cast<Time>(++outside)), 0L); }).starts_with(leak_at_5));
  EXPECT_TRUE(leak_found([&] { send(0, ++outside); }).starts_with(leak_at_5));
  EXPECT_TRUE(leak_found([&] { print(++outside % 2); }).starts_with(leak_at_5));
  EXPECT_EQ(leak_found([&] { send(0, outside); }), "");
}

volatile int never_read = 0;

TEST(RollbackCheck, FindsAGlobalThatIsOnlyWritten) {
  if (!detail::RollbackCheck::watches_globals()) GTEST_SKIP();
  const std::string error = leak_found([] { never_read = never_read + 1; });
  EXPECT_TRUE(error.starts_with(leak_at_5) && error.ends_with("global or static variable")) << error;
}

struct Hoarder : LogicalProcess {
  explicit Hoarder(int* const& counter) : outside(counter) {}
  Task main() override {
    co_await hold(2);
    ticket = ++*outside;
    for (int round = 0; round < 5; ++round) co_await hold(1);
  }
  void finish() override { print(ticket); }
  int* outside;
  int ticket = 0;
};

TEST(RollbackCheck, TracesALateDifferenceBackToTheStepThatCausedIt) {
  int outside = 0;
  const std::string error = observe(model_of<Hoarder>(1, &outside), {.check_rollback = true}).error;
  EXPECT_TRUE(error.ends_with("the LP's memory has differed since time 2")) << error;
}

TEST(RollbackCheck, DoesNotMistakePaddingForState) {
  struct Padded {
    char letter;
    double value;
    std::optional<long> absent;
  };
  Model model = scripted(
      4,
      [] {
        on<Padded>([kept = std::vector<Padded>()](Padded padded) mutable { kept.push_back(padded); });
        chatter([] {
          const auto fresh = std::make_unique_for_overwrite<Padded>();
          fresh->letter = 'x';
          fresh->value = time();
          send(0, *fresh);
          record(*fresh);
        });
      },
      30);
  model.may_drop_records = true;
  EXPECT_EQ(expect_same_everywhere(model).error, "");
}

std::uint64_t most_held(const Results& results) {
  std::uint64_t most = 0;
  for (const RankProfile& rank : results.ranks) most = std::max(most, rank.peak_optimism_bytes);
  return most;
}

TEST(MemoryLimit, ASenderThatFloodsASlowReceiverIsHeldBack) {
  const Model model =
      flood(20'000, 1500);  // 30 MB in all; the run fails if the receiver's queue passes the limit
  const Observed run = observe_on({.ranks = 2, .slow_rank = 1}, model, {.memory_limit = 1'000'000});
  expect_same(run, observe(model));
  EXPECT_LT(most_held(run.results), 1'000'000U);
}

TEST(MemoryLimit, ARankFarAheadWithLargeLpsStaysWithinIt) {
  const Model model = scripted(
      16,
      [] {
        chatter([state = std::make_shared<std::vector<char>>(100'000)] { add_to_digest(++state->front()); });
      },
      60);
  const Network network{.ranks = 2, .slow_rank = 0};
  const Observed limited = observe_on(network, model, {.memory_limit = 1'500'000});
  expect_same(limited, observe(model));
  EXPECT_LT(most_held(limited.results), 700'000U);
  EXPECT_GT(most_held(observe_on(network, model).results), 1'000'000U);
}

TEST(MemoryLimit, AModelThatDoesNotFitGetsOneMessage) {
  const Model too_many = phold::model({.lps = 100'000});
  const Model growing = scripted(4, [] { chatter([] { send(id(), delay(1), Chatter{}); }); });
  for (const Model& model : {too_many, growing}) {
    const std::string error = observe(model, {.memory_limit = 2'000'000}).error;
    EXPECT_TRUE(error.starts_with("the model itself does not fit in the memory limit of 2 MB")) << error;
    EXPECT_EQ(observe_on({}, model, {.memory_limit = 2'000'000}).error, error);
  }
}

TEST(MemoryLimit, CancelledMessagesFarAheadDoNotCountAsTheModels) {
  const Model model = scripted(
      6,
      [] {
        chatter([steps = 0]() mutable {
          if (++steps % 8 == 0) send(id(), at(1e9), std::array<char, 1000>{});
        });
      },
      400);
  const Observed wanted = observe(model);
  const std::size_t needed = wanted.results.events_committed / 8 * 1064;
  const Observed got =
      observe_on({.ranks = 2, .jitter = 100e-6}, model, {.memory_limit = needed / 2 * 21 / 20});
  expect_same(got, wanted);
  EXPECT_GT(got.results.anti_messages, 1000U);
}

TEST(FossilCollection, KeepsMemoryFlatInARunTenTimesAsLong) {
  for (const std::size_t state_size : {std::size_t{0}, std::size_t{5000}}) {
    const auto held_until = [&](Time end) {
      const Model model = scripted(
          64, [&] { chatter([state = std::vector<char>(state_size)] {}); }, end);
      return most_held(simulate_on({.ranks = 2, .stall_chance = 0}, model));
    };
    EXPECT_LT(held_until(2000), held_until(200) * 3 / 2);
  }
}

TEST(Throttle, KeepsARankWithLittleToDoFromWastingMostOfItsWork) {
  const Results results = simulate_on({.ranks = 4, .jitter = 1e-6, .slow_rank = 0},
                                      phold::model({.lps = 256, .events_per_lp = 4, .remote = 0.9}, 200));
  EXPECT_GT(results.events_rolled_back, 0U);
  EXPECT_LT(results.events_rolled_back, results.events_committed / 2);
}

TEST(Profile, SplitsTheWallTimeOfARun) {
  const Results results = simulate(scripted(4, [] { chatter(); }), {.wall_limit = 0.3, .profile = true});
  const RankProfile& rank = results.ranks.at(0);
  EXPECT_GT(rank.time.model, 0);
  EXPECT_LE(rank.time.model + rank.time.scheduling, results.wall_seconds);
  EXPECT_EQ(rank.time.saving + rank.time.rollback + rank.time.gvt, 0);
  EXPECT_GT(rank.slices.size(), 1U);
  EXPECT_GT(rank.peak_memory_bytes, 1'000'000U);
}

}  // namespace
}  // namespace simwarp::testing
