// LPs that change ranks during a run: the answer stays the sequential one, and uneven loads get faster.
#include "tests/support/engines.hpp"
#include "tests/support/random_networks.hpp"
#include "tests/support/scripted.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>
#include <simwarp/detail/kernel/time_warp/policy/drift.hpp>
#include <simwarp/detail/kernel/time_warp/policy/transfers.hpp>

namespace simwarp::testing {
namespace {

TEST(ForcedMoves, LeaveRandomModelsTheSequentialAnswer) {
  std::uint64_t moved = 0;
  std::uint64_t anti_messages = 0;
  for (const auto make : random_models) {
    for (const std::uint64_t seed : seeds(make == random_models[0] ? 200 : 12)) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      const Model model = make(seed);
      const Observed got =
          observe_on(with_forced_moves(random_network(seed, 6)), model, {.check_rollback = seed % 25 == 0});
      expect_same(got, observe(model));
      ASSERT_FALSE(HasFailure());
      EXPECT_EQ(total_of(got.results, &RankProfile::lps_moved_in),
                total_of(got.results, &RankProfile::lps_moved_out));
      moved += total_of(got.results, &RankProfile::lps_moved_in);
      anti_messages += got.results.anti_messages;
    }
  }
  EXPECT_GT(moved, 2 * seeds(200).size());
  EXPECT_GT(anti_messages, 1000U);
}

TEST(ForcedMoves, CombineWithEveryChangeOfCourse) {
  int gone_back_after_moves = 0;
  for (const std::uint64_t seed : seeds(200)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Model model = restless_model(seed);
    Network network = with_forced_moves(restless_network(seed, 4));
    network.tuning.rounds_between_moves *= 4;
    const Observed got = observe_on(network, model);
    expect_same(got, observe(model));
    ASSERT_FALSE(HasFailure());
    const bool went_back = !got.results.notes.empty() && got.results.notes[0].starts_with("Near time");
    gone_back_after_moves += went_back && total_of(got.results, &RankProfile::lps_moved_in) > 0 ? 1 : 0;
  }
  EXPECT_GE(gone_back_after_moves, std::ssize(seeds(200)) / 40);
}

/// LPs on a ring tick once in a time of 1 where `is_hot` holds, and ten times less often elsewhere. Each tick
/// sends to a neighbour.
Model ring_with_load(bool (*is_hot)(double place, Time time), Time end) {
  return scripted(
      256,
      [is_hot] {
        on<Chatter>([](Chatter) { add_to_digest(time()); });
        on<int>([is_hot, random = stream("ticks")](int ticks) mutable {
          if (ticks % 10 == 0 ||
              is_hot(static_cast<double>(id()) / static_cast<double>(lp_count()), time())) {
            const LpId neighbour = (id() + (random.draw(0.5) ? 1 : lp_count() - 1)) % lp_count();
            send(neighbour, delay(random.negexp(0.2)), Chatter{});
            for (int work = 0; work < 8; ++work) send(id(), delay(random.uniform(0, 1)), Chatter{});
          }
          send(id(), delay(1), ticks + 1);
        });
        send(id(), static_cast<int>(id()));
      },
      end);
}

struct Gain {
  double speed_up;  // over the same run without moves, by the simulated clock
  Results results;
};

const Network quiet_machine{
    .ranks = 2, .step = 2e-6, .latency = 0.2e-6, .jitter = 0.1e-6, .stall_chance = 0, .near = true};

Gain gain_from_moves(const Model& model, const Network& network = quiet_machine) {
  Traffic moving;
  Traffic staying;
  const Observed wanted = observe(model);
  const Observed got = observe_on(network, model, {}, &moving);
  const Observed stayed = observe_on(network, model, {.balance = false}, &staying);
  expect_same(got, wanted);
  expect_same(stayed, wanted);
  EXPECT_EQ(total_of(stayed.results, &RankProfile::moves), 0U);
  EXPECT_GT(got.results.events_rolled_back, 0U);
  return {staying.seconds / moving.seconds, got.results};
}

TEST(Balancing, EndsASkewInAFewMoves) {
  for (const int ranks : {2, 4}) {
    Network network = quiet_machine;
    network.ranks = ranks;
    const Gain gain =
        gain_from_moves(ring_with_load([](double place, Time) { return place < 0.25; }, 400), network);
    EXPECT_GT(gain.speed_up, ranks == 2 ? 1.35 : 1.8);
    EXPECT_LE(gain.results.ranks[0].moves, 5U);
    EXPECT_LT(total_of(gain.results, &RankProfile::lps_moved_in), 100U);
  }
}

TEST(Balancing, FollowsAHotSpotThatDrifts) {
  const auto is_hot = [](double place, Time time) { return std::fmod(place + time / 500, 1) < 0.2; };
  EXPECT_GT(gain_from_moves(ring_with_load(is_hot, 1000)).speed_up, 1.15);
}

TEST(Balancing, FollowsABandThatCrossesTheModelOnce) {
  const auto is_hot = [](double place, Time time) { return std::abs(place - time / 800) < 0.12; };
  EXPECT_GT(gain_from_moves(ring_with_load(is_hot, 800)).speed_up, 1.15);
}

TEST(Balancing, RelievesASlowRank) {
  Network network = quiet_machine;
  network.slow_rank = 1;
  network.slowness = 3;
  const Gain gain = gain_from_moves(ring_with_load([](double, Time) { return true; }, 150), network);
  EXPECT_GT(gain.speed_up, 1.6);
  EXPECT_NEAR(static_cast<double>(gain.results.ranks[1].lps), 64, 12);
  EXPECT_LE(gain.results.ranks[0].moves, 5U);
}

TEST(Balancing, LeavesAnEvenModelAlone) {
  const Gain gain = gain_from_moves(ring_with_load([](double, Time) { return true; }, 150));
  EXPECT_EQ(gain.results.ranks[0].moves, 0U);
  EXPECT_GT(gain.speed_up, 0.98);
}

TEST(Balancing, DoesNotPassOneHeavyLpToAndFro) {
  const Model model = scripted(
      8,
      [] {
        chatter([] {
          for (int work = 0; id() == 0 && work < 200; ++work) send(0, delay(0.01), work);
        });
        on<int>([](int work) { add_to_digest(work); });
      },
      300);
  const Gain gain = gain_from_moves(model);
  EXPECT_LE(total_of(gain.results, &RankProfile::lps_moved_in), 3U);
  EXPECT_GT(gain.speed_up, 0.98);
}

TEST(Balancing, KeepsWithinTheMemoryLimitOfTheTaker) {
  Model model = ring_with_load([](double place, Time) { return place < 0.5; }, 100);
  model.make = [make = model.make](LpId lp) {
    on<bool>([ballast = std::vector<char>(20'000)](bool) {});
    return make(lp);
  };
  const Observed got = observe_on(quiet_machine, model, {.memory_limit = 3'400'000});
  expect_same(got, observe(model));
  EXPECT_EQ(total_of(got.results, &RankProfile::lps_moved_in), 0U);
  EXPECT_GT(total_of(observe_on(quiet_machine, model).results, &RankProfile::lps_moved_in), 0U);
}

TEST(Transfers, GoToPartnersFirstAndOnlyForALoadThatLasts) {
  const auto load = [](double earlier, double later, std::vector<int> partners = {}) {
    return detail::RankLoad{earlier, later, 1e-6, 1e6, std::move(partners)};
  };
  const auto plan =
      detail::plan_transfers({load(1.6, 1.5, {2}), load(0.5, 0.4), load(0.9, 0.8), load(1, 1.3)});
  ASSERT_EQ(plan[0].size(), 2U);
  EXPECT_EQ(plan[0][0].to, 2);
  EXPECT_NEAR(plan[0][0].share, 0.2 / 1.5, 1e-9);
  EXPECT_EQ(plan[0][1].to, 1);
  EXPECT_NEAR(plan[0][1].share, 0.3 / 1.5, 1e-9);
  EXPECT_TRUE(plan[1].empty() && plan[2].empty() && plan[3].empty());
}

// The runs that are first dealt to each of two ranks, which are the busier one by turns, or 0.
int runs_dealt(double busy_steps_per_lp, double idle_steps_per_lp) {
  const detail::RankLoad busy{1.3, 1.3, 1e-6, 1e6, {}, 0, busy_steps_per_lp};
  const detail::RankLoad idle{0.7, 0.7, 1e-6, 1e6, {}, 0, idle_steps_per_lp};
  detail::Drift chase;
  for (std::uint64_t move = 0; move < 20; ++move) {
    const auto elapsed = static_cast<double>(move);
    const auto loads = move % 2 == 0 ? std::vector{busy, idle} : std::vector{idle, busy};
    if (const int runs = chase.take(loads, elapsed, 0.3 * elapsed, move)) return runs;
  }
  return 0;
}

TEST(Drift, DealsOutAWanderingLoadButNotLpsThatAreAlike) {
  EXPECT_EQ(runs_dealt(130, 70), 8);
  EXPECT_EQ(runs_dealt(104, 96), 0);
}

}  // namespace
}  // namespace simwarp::testing
