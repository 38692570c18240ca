// What the optimistic engine learns about a model, and what it does when that proves wrong.
#include <simwarp/detail/kernel/time_warp/policy/rules.hpp>
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>
#include <simwarp/detail/kernel/time_warp/policy/delay_watch.hpp>

#include <cstdlib>

namespace simwarp::testing {
namespace {

const Network one_machine{.ranks = 2, .latency = 0.2e-6, .jitter = 0.1e-6, .stall_chance = 0, .near = true};

Time floor_learned_from(const std::function<Time(Random&)>& draw) {
  Random random(1);
  detail::DelayWatch watch;
  watch.note(0, 0);
  for (int message = 0; message < 100'000; ++message) watch.note(draw(random), 1);
  return detail::rules::likely_floor(watch.delays());
}

TEST(Lookahead, IsLearnedOnlyFromDelaysThatHaveAFloor) {
  EXPECT_NEAR(floor_learned_from([](Random&) { return 2; }), 1.99, 0.009);
  EXPECT_NEAR(floor_learned_from([](Random& random) { return 2 + random.negexp(1); }), 1.99, 0.009);
  EXPECT_EQ(floor_learned_from([](Random& random) { return random.negexp(1); }), 0);
  EXPECT_EQ(floor_learned_from([](Random& random) { return random.draw(1e-3) ? 0 : 2; }), 0);
}

TEST(Lookahead, OnceLearnedSparesTheSaving) {
  const Model model = with_hidden_lookahead(400, 600);
  for (const Network& network : {one_machine, Network{.ranks = 3, .jitter = 1e-6}}) {
    const Observed run = observe_on(network, model);
    expect_same(run, observe(model));
    EXPECT_LT(total_of(run.results, &RankProfile::states_saved), run.results.events_committed / 100);
    EXPECT_TRUE(run.results.notes.empty());
  }
}

Network with_cheap_restore_points() {
  Network network = one_machine;
  network.tuning.restore_point_seconds = 1e-6;
  return network;
}

TEST(Lookahead, ThatProvesWrongCostsOnlyTheStepsSinceTheRestorePoint) {
  const Model model = with_hidden_lookahead(400, 400, 350.5, tell_all_at_once);
  const Observed run = observe_on(with_cheap_restore_points(), model);
  expect_same(run, observe(model));
  ASSERT_EQ(run.results.notes.size(), 1U);
  EXPECT_TRUE(run.results.notes[0].starts_with("Near time 350.5 a message came sooner"))
      << run.results.notes[0];
  EXPECT_GT(run.results.events_rolled_back, 0U);
  EXPECT_LT(run.results.events_rolled_back, run.results.events_committed / 4);
}

TEST(Lookahead, ThatIsLearnedDoesNotDelayAStop) {
  const Model model = with_hidden_lookahead(400, forever, 350.5, [] { stop(); });
  const Observed run = observe_on(one_machine, model);
  expect_same(run, observe(model));
  EXPECT_EQ(run.results.end_time, 350.5);
  EXPECT_LT(run.results.events_rolled_back, run.results.events_committed / 3);
}

TEST(Lookahead, ThatProvesWrongWithoutATemporaryFolderStartsTheRunOver) {
  const Model model = with_hidden_lookahead(400, 400, 350.5, tell_all_at_once);
  const char* const before = std::getenv("TMPDIR");
  const std::string folder = before != nullptr ? before : "/tmp";
  setenv("TMPDIR", "/no/such/folder", 1);
  const Observed run = observe_on(with_cheap_restore_points(), model);
  setenv("TMPDIR", folder.c_str(), 1);
  expect_same(run, observe(model));
  ASSERT_EQ(run.results.notes.size(), 2U);
  EXPECT_TRUE(run.results.notes[0].starts_with("No restore point could be written"));
  EXPECT_TRUE(run.results.notes[1].ends_with("went back to time 0."));
}

/// Messages walk round a ring with no delay, and wait in each LP. Neighbours' ids lie `stride` apart.
Model ring_of_lps(LpId lps, LpId stride, Time end) {
  return scripted(
      lps,
      [=] {
        on<int>([](int hops) { send(id(), delay(1.0 / (1 + hops % 3)), static_cast<long>(hops)); });
        on<long>([=, random = stream("way")](long hops) mutable {
          const LpId next = (id() + (random.draw(0.5) ? stride : lps - stride)) % lps;
          send(id(), delay(random.negexp(1)), std::pair(next, static_cast<int>(hops)));
        });
        on<std::pair<LpId, int>>([](std::pair<LpId, int> move) { send(move.first, move.second + 1); });
        send(id(), 0);
        if (id() % 100 == 0) print("LP ", id(), " is made");
      },
      end);
}

TEST(LearnedPlacement, BringsPartnersTogetherWhenTheirIdsSayNothing) {
  const Model scattered = ring_of_lps(500, 199, 2500);
  const Observed run = observe_on(one_machine, scattered);
  expect_same(run, observe(scattered));
  EXPECT_GT(total_of(run.results, &RankProfile::lps_moved_in), 100U);
  // In blocks of ids, four in five moves would cross, and a move is one step in three.
  EXPECT_LT(total_of(run.results, &RankProfile::messages_sent), run.results.events_committed / 50);
  EXPECT_GT(run.results.events_rolled_back, 0U);
}

TEST(LearnedPlacement, LeavesAloneWhatIsInOrderOrRandom) {
  for (const Model& model : {ring_of_lps(500, 1, 2500), with_hidden_lookahead(200, 2000)})
    EXPECT_EQ(total_of(observe_on(one_machine, model).results, &RankProfile::lps_moved_in), 0U);
}

TEST(AutomaticMode, StartsOverSequentiallyWhenTimeWarpLoses) {
  Network network{.ranks = 3};
  network.tuning.may_give_up = true;
  for (const Time end : {Time{30'000}, Time{forever}}) {
    const Model baton = scripted(
        6,
        [] {
          on<int>([](int hops) {
            if (hops % 100 == 0) print(hops);
            if (hops < 20'000) send((id() + 1) % lp_count(), delay(hops % 2), hops + 1);
          });
          print("LP ", id(), " is made");
          if (id() == 0) send(0, 0);
        },
        end);
    const Observed run = observe_on(network, baton);
    expect_same(run, observe(baton));
    EXPECT_EQ(run.results.mode, Mode::sequential);
    ASSERT_EQ(run.results.notes.size(), 1U);
    EXPECT_NE(run.results.notes[0].find("started over on the sequential engine"), std::string::npos);
    EXPECT_EQ(observe_on(network, baton, {.mode = Mode::optimistic}).results.mode, Mode::optimistic);
  }
}

TEST(AutomaticMode, KeepsTimeWarpWhileItWins) {
  Network network = one_machine;
  network.tuning.may_give_up = true;
  network.step = 1e-6;
  EXPECT_EQ(observe_on(network, ring_of_lps(500, 1, 300)).results.mode, Mode::optimistic);
}

}  // namespace
}  // namespace simwarp::testing
