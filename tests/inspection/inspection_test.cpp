#include "tests/inspection/post_office.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

namespace simwarp::testing {
namespace {

Observed inspected(const Model& model, const Options::Inspection& inspection) {
  Observed run = observe(model, {.inspection = inspection});
  EXPECT_EQ(observe(model, {.check_rollback = true, .inspection = inspection}).output, run.output);
  EXPECT_EQ(run.results.digest, observe(model).results.digest);
  return run;
}

TEST(Why, FollowsMessagesAndWhoWokeWhom) {
  EXPECT_EQ(inspected(post_offices(), {.why = {{2, 11}}}).output,
            "What led to the last step of LP 2 up to time 11, as LP@TIME:\n"
            "  0@0: the constructor runs\n"
            "  1@1: takes the Letter from LP 0\n"
            "  1@5: #2 PostOffice::sort runs (5 turns since time 1)\n"
            "  1@9: #3 PostOffice::sort runs (5 turns since time 5)\n"
            "  2@11: takes the Letter from LP 1\n");
}

/// Passes a token round, while LP 0 also ticks by itself.
struct Relay : LogicalProcess {
  Relay(int tokens, Time tick) : period(tick) {
    on<int>([](int hops) { send((id() + 1) % lp_count(), delay(1), hops + 1); });
    if (id() < tokens) send(id(), at(1), 0);
  }
  Task main() override {
    while (id() == 0 && period > 0) co_await hold(period);
    co_await passivate();
  }
  Time period;
};

Model relays(LpId lps, int tokens, Time end, Time tick = 0) {
  Model model = model_of<Relay>(lps, tokens, tick);
  model.end = end;
  return model;
}

TEST(Why, ShowsTheEndOfALongChainAndHowToGoOn) {
  const std::string text = observe(relays(1000, 500, 100), {.inspection{.why = {{300, 50.5}}}}).output;
  EXPECT_NE(
      text.find("LP@TIME:\n  ... (--why 270@20 goes further back)\n  271@21: takes the int from LP 270\n"),
      std::string::npos)
      << text;
  EXPECT_TRUE(text.ends_with("  300@50: takes the int from LP 299\n")) << text;
}

TEST(Dump, ListsWhatEachProcessWaitsForAndHolds) {
  EXPECT_EQ(inspected(post_offices(), {.dumps = {{2, 20}, {1, 3.5}, {2, 5}}}).output,
            "LP 1 at time 3.5:\n"
            "  #1 main is passive since time 0\n"
            "  #2 PostOffice::sort is scheduled since time 3 for time 4; it holds 1 of Resource clerk\n"
            "  #3 PostOffice::sort waits since time 2 for 1 of Resource clerk\n"
            "LP 2 at time 5:\n"
            "  #1 main waits since time 0 for the next Letter in Inbox box\n"
            "  the Letter that LP 1 sent at time 5 arrives at time 7\n"
            "LP 2 at time 20:\n"
            "  #1 main is passive since time 7\n"
            "  the Inbox for Letter has 1 unread\n");
}

TEST(Inspection, AnswersAsOfTheFailureIfTheRunDoesNotGetThatFar) {
  const Observed run = inspected(post_offices(true), {.why = {{2, 30}}, .dumps = {{1, 30}}});
  EXPECT_EQ(run.error,
            "LP 2, process main, at time 7: torn (the step took the Letter that LP 1 sent at time 5)");
  EXPECT_TRUE(run.output.ends_with(
      "  2@7: takes the Letter from LP 1\n  2@7: #1 main runs\nLP 1 at time 7:\n  #1 main is passive since "
      "time 0\n"
      "  #3 PostOffice::sort is scheduled since time 7 for time 8; it holds 1 of Resource clerk\n"))
      << run.output;
}

TEST(Inspection, TakesTimesAsReportsShowThem) {
  Model model = post_offices();
  model.time_scale = 1.0 / 3;
  const std::string text = inspected(model, {.why = {{2, 2.33333333333333}}}).output;
  EXPECT_TRUE(text.ends_with("  2@2.33333333333333: #1 main runs\n")) << text;
}

TEST(Inspection, ChangesNoResult) {
  for (const std::uint64_t seed : seeds(5)) {
    for (const auto make : random_models) {
      const Model model = make(seed);
      const Observed plain = observe(model);
      Observed run = observe(model, {.inspection{.why = {{0, 5}}, .dumps = {{0, 3}}, .parallelism = true}});
      EXPECT_NE(run.output.find("LP 0 at time"), std::string::npos);
      run.output = plain.output;
      expect_same(run, plain);
    }
  }
}

TEST(Inspection, OfWhatDoesNotExistIsRefusedBeforeTheRun) {
  const Model model = relays(4, 1, 10);
  std::ostringstream trace;
  EXPECT_EQ(observe(model, {.inspection{.why = {{4, 1}}}}).error,
            "--why: there is no LP 4; the LPs are 0 to 3");
  EXPECT_EQ(observe(model, {.inspection{.dumps = {{0, 11}}}}).error, "--dump: time 11 is after the end, 10");
  EXPECT_EQ(observe(model, {.trace = &trace, .trace_filter{{0, 7}}}).error,
            "--trace-lp: there is no LP 7; the LPs are 0 to 3");
  EXPECT_EQ(observe(model, {.trace = &trace, .trace_filter{{}, 2, 1}}).error,
            "--trace-until must not be before --trace-from");
  EXPECT_EQ(trace.str(), "");
}

Results::Parallelism parallelism_of(const Model& model) {
  return observe(model, {.inspection{.parallelism = true}})
      .results.parallelism.value_or(Results::Parallelism());
}

TEST(Parallelism, IsTheStepsOverTheLongestChain) {
  // Each LP's main takes a step at time 0, and then each token one in each unit of time.
  const Results::Parallelism one_token = parallelism_of(relays(100, 1, 10'000));
  EXPECT_EQ(one_token.steps, 10'100U);
  EXPECT_EQ(one_token.chain_steps, 10'001U);
  ASSERT_EQ(one_token.chain_lps.size(), 100U);
  EXPECT_EQ(one_token.chain_lps[0].steps, 101U);
  EXPECT_EQ(one_token.chain_lps[99].steps, 100U);
  EXPECT_EQ(parallelism_of(relays(100, 100, 50)).value(), 100);
}

TEST(Parallelism, NamesTheLpThatHoldsAllUp) {
  const Results::Parallelism found = parallelism_of(relays(100, 100, 50, 0.125));
  ASSERT_EQ(found.chain_lps.size(), 1U);
  EXPECT_EQ(found.chain_lps[0].lp, 0);
  EXPECT_EQ(found.chain_steps, 401U + 50U);
}

TEST(Profile, NamesTheLpWhoseMessagesCauseTheRollbacks) {
  struct Busy : LogicalProcess {
    Busy() {
      on<int>([](int) {});
    }
    Task main() override {
      for (;;) {
        co_await hold(random.negexp(1));
        if (id() == 5) send(random.randint(0, lp_count() - 1), 0);
      }
    }
    Random random = stream("busy");
  };
  Model model = model_of<Busy>(12);
  model.end = 500;
  const Results results = simulate_on({.ranks = 3}, model, {.profile = true});
  ASSERT_GT(results.events_rolled_back, 0U);
  for (const RankProfile& rank : results.ranks) {
    if (rank.rollbacks == 0) continue;
    EXPECT_EQ(rank.worst_senders(10), std::vector<LpId>{5});
    EXPECT_EQ(rank.harm_by_sender.at(5).rollbacks, rank.rollbacks);
    EXPECT_EQ(rank.harm_by_sender.at(5).events_rolled_back, rank.events_rolled_back);
  }
  EXPECT_TRUE(simulate_on({.ranks = 3}, model).ranks.back().harm_by_sender.empty());
}

}  // namespace
}  // namespace simwarp::testing
