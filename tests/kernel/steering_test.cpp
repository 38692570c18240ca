// What the optimistic engine learns about a model, and what it does when that proves wrong.
#include <simwarp/detail/kernel/sequential/sequential.hpp>
#include <simwarp/detail/kernel/time_warp/pacing/payoff.hpp>
#include "tests/support/engines.hpp"
#include "tests/support/scripted.hpp"

#include <gtest/gtest.h>
#include <simwarp/detail/kernel/time_warp/pacing/delay_watch.hpp>

#include <cstdlib>
#include <sstream>

namespace simwarp::testing {
namespace {

const Network one_machine{.ranks = 2, .latency = 0.2e-6, .jitter = 0.1e-6, .stall_chance = 0, .near = true};

Time floor_learned_from(const std::function<Time(Random&)>& draw) {
  Random random(1);
  detail::DelayWatch watch;
  watch.note(0, 0);
  for (int message = 0; message < 100'000; ++message) watch.note(draw(random), 1);
  return likely_floor(watch.delays());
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
  network.tuning.is_rash = true;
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
  const Model model = with_hidden_lookahead(400, 200, 150.5, tell_all_at_once);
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
  EXPECT_EQ(run.results.notes,
            std::vector<std::string>{"The run started over, with the LPs placed by who talks to whom."});
  // In blocks of ids, four in five moves would cross, and a move is one step in three.
  EXPECT_LT(total_of(run.results, &RankProfile::messages_sent), run.results.events_committed / 50);
  EXPECT_GT(run.results.events_rolled_back, 0U);
}

TEST(LearnedPlacement, LeavesAloneWhatIsInOrderOrRandom) {
  EXPECT_TRUE(observe_on(one_machine, ring_of_lps(500, 1, 2500)).results.notes.empty());
  EXPECT_TRUE(observe_on(one_machine, with_hidden_lookahead(200, 2000)).results.notes.empty());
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

TEST(AutomaticMode, WaitsForAModelThatIsGettingBusier) {
  const auto gives_up_by = [](double last_second, double power) {
    detail::Payoff payoff(2);
    bool is_losing = false;
    for (double elapsed = 0.001; elapsed < last_second; elapsed += 0.003) {
      const double steps = 1e5 * elapsed;
      const detail::Survey survey{.steps_standing = steps,
                                  .steps_taken = steps,
                                  .stepping_seconds = 1e-6 * steps,
                                  .elapsed = elapsed};
      is_losing = payoff.is_losing(survey, std::pow(elapsed / 2, 1 / power), false) || is_losing;
    }
    return is_losing;
  };
  EXPECT_TRUE(gives_up_by(0.1, 1));
  EXPECT_FALSE(gives_up_by(0.2, 4));
  EXPECT_TRUE(gives_up_by(0.4, 4));
}

TEST(AutomaticMode, KeepsTimeWarpWhileItWins) {
  Network network = one_machine;
  network.tuning.may_give_up = true;
  network.step = 1e-6;
  EXPECT_EQ(observe_on(network, ring_of_lps(500, 1, 300)).results.mode, Mode::optimistic);
}

TEST(AutomaticMode, OnOneRankTriesBlocksForALargeModel) {
  const Model model = with_hidden_lookahead(40'000, 10, 8.5, tell_all_at_once);
  const Observed run = observe(model);
  expect_same(run, observe(model, {.mode = Mode::sequential}));
  EXPECT_GT(run.results.gvt_rounds, 0U);
  EXPECT_EQ(observe(with_hidden_lookahead(400, 400)).results.gvt_rounds, 0U);
}

TEST(AutomaticMode, OnOneRankGoesBackToTheSequentialEngineWhileBlocksCannotPay) {
  Network alone{.ranks = 1, .step = 1e-6, .stall_chance = 0};
  alone.tuning.may_give_up = true;
  // The stops fall before, around and after the moment of handing back.
  int handed_back = 0;
  for (Time stop_at = 2; stop_at < 20; stop_at += 0.5) {
    const Model model = with_hidden_lookahead(400, 20, stop_at, [] { stop(); });
    Traffic traffic;
    const Observed run = observe_on(alone, model, {}, &traffic);
    expect_same(run, observe(model));
    handed_back += traffic.seconds < static_cast<double>(run.results.events_committed) * alone.step ? 1 : 0;
  }
  EXPECT_GT(handed_back, 0);
  EXPECT_LT(handed_back, 36);
}

TEST(AutomaticMode, GoesBackToTimeWarpOnlyIfTheSequentialEngineMissesItsPace) {
  const Model model = with_hidden_lookahead(400, 200);
  for (const double seconds : {1e-6, 1000.0}) {
    std::ostringstream output;
    const Options options{.output = &output};
    detail::Watch watch(model, options);
    detail::Handover run{.collector{model, options}, .started = 0, .pace_to_beat{{1000, 5000, seconds}}};
    const bool ends =
        detail::run_sequential(model, options, watch, run, {.ranks_do_better = true}).has_value();
    EXPECT_EQ(ends, seconds > 1);
    EXPECT_EQ(run.notes.size(), ends ? 0U : 1U);
  }
}

TEST(AutomaticMode, ChecksACloseCaseOnlyWhileThatIsCheap) {
  const auto first_doubt = [](double speed_up, double from) {
    detail::Payoff payoff(2);
    for (double elapsed = 0.001; elapsed < 2; elapsed += 0.003) {
      const double steps = 1e5 * elapsed;
      const double stepping = speed_up * elapsed / 0.92;
      const detail::Survey survey{
          .steps_standing = steps, .steps_taken = steps, .stepping_seconds = stepping, .elapsed = elapsed};
      if (payoff.is_losing(survey, elapsed / 2, false) && elapsed > from) return elapsed;
    }
    return 2.0;
  };
  EXPECT_LT(first_doubt(1.1, 0), 0.1);
  EXPECT_EQ(first_doubt(1.1, 0.15), 2);
  EXPECT_EQ(first_doubt(1.25, 0), 2);
}

TEST(Ending, ARankThatIsAloneTakesNoStepPastItsStop) {
  const Model model = with_hidden_lookahead(400, forever, 20.5, [] { stop(); });
  const Observed run = observe_on({.ranks = 1}, model);
  expect_same(run, observe(model));
  EXPECT_EQ(run.results.events_rolled_back, 0U);
}

}  // namespace
}  // namespace simwarp::testing
