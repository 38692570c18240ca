#include "tests/messaging/traders.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <iomanip>

namespace simwarp::testing {
namespace {

/// Its function has a memory, and steers the LPs, so a call too many or too few would show.
Model steered_traders(Time period, Time least_delay = 0) {
  Model model = traders(16, 0.01, 30, least_delay);
  model.every(period, [calls = 0](Model::Census& all) mutable {
    all.print(++calls, " at ", all.time(), ": ", all.level("in transit"), ' ', std::setprecision(17),
              all.statistic("coins").figure("mean"));
    if (calls % 3 == 0) all.broadcast(delay(calls % 2 * 0.25), Pace{1 + all.level("in transit") / 10});
  });
  return model;
}

TEST(Every, SeesAllLpsAtOneInstantSoThatNothingInTransitIsMissed) {
  Model model = traders(16, 0, 30);
  model.every(2, [](Model::Census& all) {
    all.print(all.level("coins") + all.level("in transit"), all.level("in transit") > 0 ? "+" : "");
  });
  const Observed run = expect_same_everywhere(model);
  std::string wanted;
  for (int count = 0; count < 15; ++count) wanted += "80+\n";
  EXPECT_EQ(run.output, wanted);
  EXPECT_EQ(run.results.digest, observe(traders(16, 0, 30)).results.digest);
}

TEST(Every, SeesTheResultsOfARunThatEndsThen) {
  Model model = traders(16, 0.05, 30);
  std::vector<std::uint64_t> digests;
  model.every(10, [&](Model::Census& all) {
    digests.push_back(all.statistic("coins").digest() + all.statistic("heard").digest());
  });
  simulate(model);
  ASSERT_EQ(digests.size(), 3U);
  for (std::size_t place = 0; place < digests.size(); ++place) {
    const Results results = simulate(traders(16, 0.05, 10.0 * static_cast<double>(place + 1)));
    EXPECT_EQ(digests[place], results.statistic("coins").digest() + results.statistic("heard").digest());
  }
}

TEST(Every, MayStopTheRunAtItsInstantWhateverTheLookahead) {
  Model model = traders(16, 0, 100, 0.5);
  model.lookahead = 0.5;
  model.every(7, [](Model::Census& all) {
    if (all.time() > 20) all.stop();
  });
  const Observed run = expect_same_without_rollbacks(model);
  EXPECT_EQ(run.results.ending, Ending::stopped);
  EXPECT_EQ(run.results.end_time, 21);
  EXPECT_EQ(run.results.digest, observe(traders(16, 0, 21, 0.5)).results.digest);
}

struct Ticker : LogicalProcess {
  Ticker() {
    on<int>(
        [](int number, LpId sender) { print(id(), " hears ", number, " from ", sender, " at ", time()); });
    on<char>([this](char) { ticks.add(); });
  }
  Task main() override {
    co_await hold(2);
    send(1 - id(), 'x');
    co_await passivate();
  }
  Counter ticks{"ticks"};
};

TEST(Every, ComesAfterTheStepsOfItsInstantAndGoesOnWhileAnythingIsLeft) {
  Model model = model_of<Ticker>(2);
  model.every(2, [](Model::Census& all) {
    all.print(all.statistic("ticks").figure("count"), " ticks at ", all.time());
    if (all.time() == 2) all.broadcast(at(5), 7);
  });
  model.every(3, [](Model::Census& all) {
    all.print("three at ", all.time());
    if (all.time() == 6) all.broadcast(8);
  });
  const Observed run = expect_same_without_rollbacks(model);
  EXPECT_EQ(run.output,
            "2 ticks at 2\nthree at 3\n2 ticks at 4\n0 hears 7 from 2 at 5\n1 hears 7 from 2 at 5\n2 ticks "
            "at 6\nthree at 6\n"
            "0 hears 8 from 2 at 6\n1 hears 8 from 2 at 6\n2 ticks at 8\n");
  EXPECT_EQ(run.results.ending, Ending::nothing_left);
  EXPECT_EQ(run.results.end_time, 6);
}

TEST(Every, RefusesWhatMakesNoSense) {
  const auto error_of = [](Time period, const std::function<void(Model::Census&)>& function) {
    Model model = model_of<Ticker>(2);
    model.every(period, function);
    return period > 0 ? expect_same_without_rollbacks(model).error : observe(model).error;
  };
  EXPECT_EQ(error_of(0, [](Model::Census&) {}), "Model::every needs a finite period above 0, and a function");
  EXPECT_EQ(error_of(1, [](Model::Census& all) { all.statistic("tocks"); }),
            "Model::every, at time 1: there is no statistic 'tocks'; the LPs have 'ticks'");
  EXPECT_EQ(error_of(1, [](Model::Census& all) { all.level("ticks"); }),
            "Model::every, at time 1: 'ticks' is a counter, which has no present value: use statistic()");
  EXPECT_EQ(error_of(1, [](Model::Census& all) { all.broadcast(at(0.5), 1); }),
            "Model::every, at time 1: a broadcast needs a finite time that is not in the past");
}

TEST(Every, IsCalledOnceForEachInstantThroughRollbacksMovesAndNewStarts) {
  std::uint64_t rolled_back = 0;
  std::size_t notes = 0;
  for (const std::uint64_t seed : seeds(12)) {
    SCOPED_TRACE(seed);
    Model model = steered_traders(seed % 3 == 0 ? 0.05 : 1.5, seed % 2 == 0 ? 0 : 0.3);
    if (seed % 4 == 1) model.lookahead = 0.3;  // which the function's broadcasts need not keep
    const Observed wanted = observe(model, {.seed = seed});
    ASSERT_EQ(wanted.error, "");
    for (const Network& network :
         {Network{.ranks = 7, .seed = seed, .tuning{.may_give_up = false, .most_partners = 1}},
          restless_network(seed), Network{.seed = seed, .tuning{.is_restless = true}}}) {
      const Observed got = observe_on(network, model, {.seed = seed});
      expect_same(got, wanted);
      rolled_back += got.results.events_rolled_back;
      notes += got.results.notes.size();
    }
  }
  EXPECT_GT(rolled_back, 0U);
  EXPECT_GT(notes, 0U) << "no run went back or gave up";
}

TEST(Every, GoesOnFromCheckpointsAndToALaterEnd) {
  const std::string folder = ::testing::TempDir() + "census-" + std::to_string(getpid());
  for (const std::uint64_t seed : seeds(4)) {
    SCOPED_TRACE(seed);
    Model model = steered_traders(seed % 2 == 0 ? 0.05 : 1.5);
    Network network{.seed = seed, .checkpoints{folder, 1, 1e-3, true, true, true}};
    std::uint64_t rolled_back = 0;
    for (const Time end : {9.0, 16.2, 30.0}) {
      const Time before = std::exchange(model.end, end);
      const Observed got = observe_on(network, model, {.seed = seed});
      expect_same(got, observe(model, {.seed = seed}));
      EXPECT_EQ(got.results.restarted_at, end > before ? std::optional(before) : std::nullopt);
      rolled_back += got.results.events_rolled_back;
      ++network.ranks;
    }
    EXPECT_GT(rolled_back, 0U);
    std::filesystem::remove_all(folder);
  }
}

}  // namespace
}  // namespace simwarp::testing
