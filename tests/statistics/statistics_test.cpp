#include <simwarp/simwarp.hpp>

#include "tests/support/engines.hpp"
#include "tests/support/random_models.hpp"
#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace simwarp {
namespace {

using Script = std::function<Task()>;

struct Scripted : LogicalProcess {
  const Script& script;
  explicit Scripted(const Script& given) : script(given) {}
  Task main() override { return script(); }
};

struct Window {
  Time warmup = 0;
  Time end = forever;
  LpId lps = 1;
};

Results run_script(const Script& script, Window window = {}, const Options& options = {}) {
  Model model = model_of<Scripted>(window.lps, script);
  model.warmup = window.warmup;
  model.end = window.end;
  return simulate(model, options);
}

std::string error_of(const Script& script, Window window = {}) {
  try {
    run_script(script, window);
  } catch (const ModelError& error) {
    return error.what();
  }
  return "no error";
}

std::vector<double> values_of(const Results& results, std::string_view name) {
  std::vector<double> values;
  for (const Figure& figure : results.statistic(name).figures()) values.push_back(figure.value);
  return values;
}

std::vector<double> weights_of(const Summary& histogram) {
  std::vector<double> weights;
  for (const Summary::Cell& cell : histogram.cells()) weights.push_back(cell.weight);
  return weights;
}

TEST(Statistics, ATallyKeepsItsAccuracyFarFromZeroAlsoWhenPooled) {
  const Results results = run_script(
      []() -> Task {
        Tally tally{"far"};
        for (const double offset : {0, 1, 2}) tally.add(1e12 + static_cast<double>(3 * id()) + offset);
        co_return;
      },
      {.lps = 3});
  EXPECT_EQ(values_of(results, "far"),
            (std::vector{9.0, 1e12 + 4, std::sqrt(7.5), 1e12, 1e12 + 8, 9e12 + 36}));
}

TEST(Statistics, FiguresOfNothingAreUndefinedAndNotZero) {
  const Results results = run_script([]() -> Task {
    const Quantiles empty{"empty"};
    Tally single{"single"};
    single.add(4);
    co_return;
  });
  for (const Figure& figure : results.statistic("empty").figures()) {
    EXPECT_TRUE(figure.name == "count" || figure.name == "sum" ? figure.value == 0
                                                               : std::isnan(figure.value));
  }
  EXPECT_EQ(results.statistic("single").figure("mean"), 4);
  EXPECT_TRUE(std::isnan(results.statistic("single").figure("deviation")));
}

Task one_of_each_every_instant() {
  Counter counter{"counter"};
  Tally tally{"tally"};
  Quantiles quantiles{"quantiles"};
  Histogram histogram{"histogram", {5}};
  Level level{"level"};
  for (;;) {
    counter.add();
    tally.add(time());
    quantiles.add(time());
    histogram.add(time());
    level.set(time());
    co_await hold(1);
  }
}

TEST(Statistics, TheWindowLeavesOutTheWarmUpsLastInstantAndTakesInTheEnd) {
  const Results results = run_script(one_of_each_every_instant, {.warmup = 4, .end = 7});
  EXPECT_EQ(values_of(results, "counter"), std::vector{3.0});
  EXPECT_EQ(values_of(results, "tally"), (std::vector<double>{3, 6, 1, 5, 7, 18}));
  EXPECT_EQ(results.statistic("quantiles").figure("p5"), 5);
  EXPECT_EQ(weights_of(results.statistic("histogram")), (std::vector{1.0, 2.0}));
  EXPECT_EQ(values_of(results, "level"), (std::vector<double>{5, std::sqrt(2.0 / 3), 4, 7, 15, 3}));
}

TEST(Statistics, WithoutAWarmUpTimeZeroCounts) {
  EXPECT_EQ(run_script(one_of_each_every_instant, {.end = 2}).statistic("counter").figure("count"), 3);
}

TEST(Statistics, ARunThatEndsInItsWarmUpHasSeenNothing) {
  const Results results = run_script(one_of_each_every_instant, {.warmup = 9, .end = 2});
  EXPECT_EQ(results.statistic("level").figure("duration"), 0);
  EXPECT_TRUE(std::isnan(results.statistic("level").figure("max")));
}

TEST(Statistics, ALevelIsWeightedByTimeAndIgnoresValuesThatLastNoTime) {
  const Results results = run_script(
      []() -> Task {
        Level queue{"queue", 2};
        co_await hold(3);
        queue.add(98);
        queue.set(6);
        co_await passivate();
      },
      {.end = 4});
  EXPECT_EQ(values_of(results, "queue"), (std::vector<double>{3, std::sqrt(3), 2, 6, 12, 4}));
}

TEST(Statistics, ALevelEndsWithItsLpsMain) {
  struct ShortLived : LogicalProcess {
    Level level{"level", static_cast<double>(id())};
    Task main() override { co_await hold(id() == 0 ? 100 : 2); }
  };
  Model model = model_of<ShortLived>(2);
  model.end = 6;
  const Results results = simulate(model);
  EXPECT_EQ(results.statistic("level").figure("duration"), 8);
  EXPECT_EQ(results.statistic("level").figure("mean"), 0.25);
}

TEST(Statistics, NothingIsLostOrCountedTwiceWhenStatisticsAreMovedOrDestroyed) {
  const Results results = run_script([]() -> Task {
    std::vector<Tally> tallies;
    for (int index = 1; index <= 100; ++index)
      tallies.emplace_back(index % 2 == 0 ? "even" : "odd").add(index);
    tallies.erase(tallies.begin() + 10, tallies.begin() + 31);
    std::swap(tallies.front(), tallies.back());
    tallies.front().add(1000);
    co_await passivate();
  });
  EXPECT_EQ(results.statistic("even").figure("sum"), 2550 + 1000);
  EXPECT_EQ(results.statistic("even").figure("count"), 51);
  EXPECT_EQ(results.statistic("odd").figure("sum"), 2500);
}

TEST(Statistics, DestroyedStatisticsTakeNoMemoryEach) {
  Options options;
  options.memory_limit = 4 << 20;
  const Results results = run_script(
      []() -> Task {
        for (;;) {
          Tally("visit").add(1);
          co_await hold(1);
        }
      },
      {.end = 199'999}, options);
  EXPECT_EQ(results.statistic("visit").figure("count"), 200'000);
}

TEST(Statistics, ResetForgetsOneStatisticOrAllOfTheLp) {
  const Results results = run_script([]() -> Task {
    Histogram("gone", 0, 1, 1).add(1);
    Level level{"level", 8};
    Counter counter{"counter"};
    Quantiles quantiles{"quantiles"};
    counter.add(5);
    co_await hold(2);
    level.set(3);
    co_await hold(2);
    reset_statistics();
    counter.add(2);
    quantiles.add(-50);
    quantiles.reset();
    quantiles.add(1);
    quantiles.add(2);
    co_await hold(1);
  });
  EXPECT_EQ(weights_of(results.statistic("gone")), (std::vector<double>{0, 0, 0}));
  EXPECT_EQ(values_of(results, "level"), (std::vector<double>{3, 0, 3, 3, 3, 1}));
  EXPECT_EQ(results.statistic("counter").figure("count"), 2);
  EXPECT_EQ(results.statistic("quantiles").quantile(0.6), 2);
}

TEST(Statistics, OnlyNamedOnesAreReportedInTheOrderOfCreation) {
  const Results results = run_script([]() -> Task {
    const Tally second{"queue 2"};
    const Tally unnamed;
    const Tally tenth{"queue 10"};
    co_return;
  });
  ASSERT_EQ(results.statistics.size(), 2U);
  EXPECT_EQ(results.statistics[0].name(), "queue 2");
  EXPECT_THROW(results.statistic("queue 3"), Error);
  EXPECT_THROW(results.statistic("queue 2").figure("median"), Error);
  EXPECT_THROW(results.statistic("queue 2").quantile(0.5), Error);
}

TEST(Statistics, ObservationsArePartOfTheDigest) {
  const auto digest_with = [](double value) {
    const Script script = [value]() -> Task {
      Tally("x").add(value);
      co_return;
    };
    return run_script(script).digest;
  };
  EXPECT_EQ(digest_with(1), digest_with(1));
  EXPECT_NE(digest_with(1), digest_with(std::nextafter(1.0, 2.0)));
}

TEST(Statistics, ABoundBelongsToTheCellBelowIt) {
  const Results results = run_script([]() -> Task {
    Histogram histogram{"histogram", 0, 1, 2};
    for (const double value : {-1.0, 0.0, 0.25, 0.5, 0.5, 1.0, 1.5}) histogram.add(value);
    co_return;
  });
  EXPECT_EQ(weights_of(results.statistic("histogram")), (std::vector<double>{2, 3, 1, 1}));

  std::vector<int> cells(3);
  const std::vector<double> bounds{1, 2};
  for (const double value : {1.0, 1.5, 2.0, 2.5}) histo(cells, bounds, value, 2);
  EXPECT_EQ(cells, (std::vector{2, 4, 2}));
  cells.pop_back();
  EXPECT_THROW(histo(cells, bounds, 1), Error);
}

TEST(Statistics, AccumIntegratesTheOldLevelBeforeItChangesIt) {
  double integral = 0;
  Time last = 0;
  double level = 2;
  run_script([&]() -> Task {
    co_await hold(3);
    accum(integral, last, level, 5);
    co_await hold(1);
    accum(integral, last, level, -1);
  });
  EXPECT_EQ((std::vector{integral, last, level}), (std::vector<double>{13, 4, 6}));
}

TEST(Statistics, MistakesAreErrorsThatNameTheStatistic) {
  const std::vector<std::function<void()>> mistakes{
      [] { Tally("wait").add(std::nan("")); },
      [] { Level("wait").set(forever); },
      [] { Histogram("wait", 1, 0, 5).add(1); },
      [] { Histogram("wait", 0, 1, 0).add(1); },
      [] { Tally("wait").add(Level("wait").value()); },
      [] { Histogram("wait", 0, 1, 2).add(Histogram("wait", 0, 1, 3).sum()); },
      [] { id() == 0 ? Tally("wait").add(1) : Counter("wait").add(1); },
      [] { Histogram("wait", 0, static_cast<double>(1 + id()), 2).add(1); },
  };
  for (const auto& mistake : mistakes) {
    const std::string error = error_of([&]() -> Task { co_return mistake(); }, {.lps = 2});
    EXPECT_NE(error.find("'wait'"), std::string::npos) << error;
  }
}

std::vector<double> sample_of(int count, const std::function<double(Random&)>& draw) {
  Random random(count);
  std::vector<double> sample(count);
  for (double& value : sample) value = draw(random);
  return sample;
}

double worst_relative_error(std::vector<double> sample) {
  detail::Sketch sketch;
  for (const double value : sample) sketch.add(value);
  std::ranges::sort(sample);
  double worst = 0;
  for (std::size_t percent = 1; percent < 100; ++percent) {
    const double exact = sample[(sample.size() * percent + 99) / 100 - 1];
    const double given = sketch.quantile(static_cast<double>(percent) / 100);
    if (given != exact) worst = std::max(worst, std::abs(given / exact - 1));
  }
  return worst;
}

TEST(Quantiles, AreExactForSmallWholeNumbersAndCloseForOthers) {
  EXPECT_EQ(worst_relative_error(sample_of(1000, [](Random& r) { return r.randint(-256, 256); })), 0);
  EXPECT_LT(worst_relative_error(sample_of(100'000, [](Random& r) { return r.lognormal(60, 20); })), 0.004);
  EXPECT_LT(worst_relative_error(sample_of(100'000, [](Random& r) { return r.negexp(1); })), 0.008);
  EXPECT_LT(worst_relative_error(sample_of(100'000, [](Random& r) { return r.normal(0, 1e-9); })), 0.016);
}

TEST(Quantiles, StayBoundedAndDoNotDependOnOrderOrSplitting) {
  for (const double octaves : {3.0, 30.0, 1023.9}) {
    std::vector<double> sample = sample_of(
        50'000, [=](Random& r) { return std::exp2(r.uniform(-octaves, octaves)) * (r.draw(0.5) ? 1 : -1); });
    detail::Sketch whole;
    for (const double value : sample) whole.add(value);
    std::ranges::sort(sample);
    std::vector<detail::Sketch> parts(8);
    for (std::size_t index = 0; index < sample.size(); ++index) {
      parts[std::bit_width(index) / 2 % parts.size()].add(sample[index]);
    }
    detail::Sketch merged;
    for (const detail::Sketch& part : parts) merged.merge(part);
    EXPECT_EQ(merged.hash(), whole.hash()) << octaves;
    EXPECT_LT(detail::encode(merged).size(), 16'500U);
  }
}

TEST(Statistics, AreTheSameBitForBitOnAnyRankCount) {
  for (const std::uint64_t seed : testing::seeds(3)) {
    const Model model = testing::random_statistics_model(100 + seed);
    const Results alone = simulate(model);
    const Results together = testing::observe_on({.ranks = 4, .seed = seed}, model).results;
    EXPECT_GT(together.events_rolled_back, 0U);
    EXPECT_EQ(alone.statistics.size(), 7U);
    EXPECT_EQ(detail::encode(together.statistics), detail::encode(alone.statistics));
  }
}

}  // namespace
}  // namespace simwarp
