#include <simwarp/detail/kernel/frontend/experiment/arrangement.hpp>
#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/experiment/progress.hpp>
#include <simwarp/detail/kernel/frontend/experiment/warmup.hpp>
#include <simwarp/simwarp.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "tests/support/soak.hpp"

namespace simwarp {
namespace {

struct OneDraw : LogicalProcess {
  explicit OneDraw(double mean) { report("draw", stream("draw").normal(mean, 1)); }
};

Scenario drawing(double mean, int* runs = nullptr) {
  return {"mean " + std::to_string(mean), [mean, runs](std::uint64_t) -> Trial {
            if (runs != nullptr) ++*runs;
            return model_of<OneDraw>(1, mean);
          }};
}

TEST(Estimate, TheIntervalIsStudents) {
  const std::vector<double> values{1, 2, std::nan(""), 3, 4, 5};
  EXPECT_EQ(Estimate(values).count(), 5U);
  EXPECT_NEAR(Estimate(values).ci95(), 2.776445 * std::sqrt(2.5 / 5), 1e-6);
  EXPECT_TRUE(std::isnan(Estimate(std::span(values).first(1)).ci95()));
  EXPECT_FALSE(Estimate(std::span(values).first(1)).differs_from_zero());
}

TEST(Experiment, NineteenOfTwentyIntervalsCoverTheExactValue) {
  const auto seeds = testing::seeds(2000);
  double covered = 0;
  for (const std::uint64_t seed : seeds) {
    const Estimate found =
        Experiment({.options = {.seed = seed}, .replications = 4}).replicate(drawing(10)).estimate("draw");
    covered += std::abs(found.mean() - 10) <= found.ci95() ? 1 : 0;
  }
  const auto count = static_cast<double>(seeds.size());
  EXPECT_NEAR(covered / count, 0.95, 4 * std::sqrt(0.95 * 0.05 / count));
}

TEST(Experiment, ScenariosShareRandomNumbersSoDifferencesArePaired) {
  const auto found = Experiment({.replications = 10}).compare({drawing(10), drawing(10.01)});
  EXPECT_GT(found[1].values[0].ci95(), 0.1);
  EXPECT_NEAR(found[1].differences[0].mean(), 0.01, 1e-12);
  EXPECT_LT(found[1].differences[0].ci95(), 1e-12);
}

TEST(Experiment, TheCallerMayAskForMoreReplicationsAndKeepsEachRunsFigures) {
  Scenario scenario = drawing(10);
  scenario.kept = {0};
  const auto up_to_twelve = [](const std::vector<Estimates>& so_far, std::uint64_t done) {
    EXPECT_EQ(so_far[0].replications, done);
    return std::min<std::uint64_t>(2 * done, 12);
  };
  const Estimates found = Experiment({.replications = 3}).compare({scenario}, up_to_twelve)[0];
  EXPECT_EQ(found.replications, 12U);
  EXPECT_EQ(found.kept.at(0), Experiment({.replications = 12}).replicate(scenario).first_figure);
}

Scenario with_figures(std::string name, std::vector<double> values, std::size_t noisy) {
  return {std::move(name), [values = std::move(values), noisy](std::uint64_t) {
            Trial trial = model_of<OneDraw>(1, 0.0);
            trial.measure = [&values, noisy](const Results&, Measurements& figures) {
              const double noise = figures.values[0];
              figures = {values, {}};
              figures.values[noisy] += noise;
            };
            return trial;
          }};
}

TEST(Experiment, FiguresWithoutNamesArePairedAndWatchedThroughTheirCounterparts) {
  std::vector<Scenario> scenarios{with_figures("first", {1, 1000}, 1), with_figures("other", {7, 5, 10}, 2)};
  scenarios[1].counterparts = {Scenario::unpaired, 0, 1};
  const Estimates other = Experiment({.precision = 0.01, .precision_place = 1}).compare(scenarios)[1];
  EXPECT_EQ(other.differences[0].count(), 0U);
  EXPECT_EQ(other.differences[1].mean(), 4);
  EXPECT_NEAR(other.differences[2].mean(), -990, 1e-9);
  EXPECT_LE(other.values[2].ci95(), 0.01 * other.values[2].mean());
}

TEST(Experiment, PrecisionAddsAboutAsManyRunsAsItTakes) {
  const Estimates found = Experiment({.precision = 0.01}).replicate(drawing(10));
  EXPECT_LE(found.values[0].ci95(), 0.01 * found.values[0].mean());
  EXPECT_NEAR(static_cast<double>(found.replications), 384, 150);
  EXPECT_EQ(found.values[0].mean(),
            Experiment({.replications = found.replications}).replicate(drawing(10)).values[0].mean());
}

TEST(Experiment, APrecisionOutOfReachEndsAndSaysSo) {
  Experiment experiment({.precision = 1e-6});
  EXPECT_EQ(experiment.replicate(drawing(1)).replications, 100'000U);
  EXPECT_TRUE(experiment.ledger().precision_missed);
}

TEST(Experiment, ADeadlockMarksItsScenarioOnlyIfThatIsAllowed) {
  Scenario stuck{"stuck", [](std::uint64_t replication) {
                   Trial trial = model_of<OneDraw>(1, 0.0);
                   if (replication == 1)
                     trial.measure = [](const Results&, Measurements&) { throw DeadlockError("a circle"); };
                   return trial;
                 }};
  EXPECT_THROW(Experiment({.replications = 3}).compare({drawing(1), stuck}), DeadlockError);
  EXPECT_FALSE(interrupted());
  stuck.may_deadlock = true;
  const auto found = Experiment({.replications = 3}).compare({stuck, drawing(1)});
  EXPECT_EQ(found[0].deadlock, "a circle");
  EXPECT_TRUE(found[0].values.empty());
  EXPECT_EQ(found[1].replications, 3U);
}

class Resume : public ::testing::Test {
 protected:
  ~Resume() override { std::remove(plan.journal.c_str()); }

  std::string journal() const { return (std::ostringstream() << std::ifstream(plan.journal).rdbuf()).str(); }

  Plan plan{.replications = 4,
            .journal = ::testing::TempDir() + "simwarp-journal-" + std::to_string(getpid()),
            .input = "a"};
};

TEST_F(Resume, AJournalCutAtAnyByteGivesTheSameResultsAndRepeatsOnlyWhatWasLost) {
  Experiment whole(plan);
  const Estimates expected = whole.replicate(drawing(10));
  const std::string bytes = journal();
  for (std::size_t kept = 0; kept <= bytes.size(); ++kept) {
    std::ofstream(plan.journal) << bytes.substr(0, kept);
    int runs = 0;
    Experiment resumed(plan);
    EXPECT_EQ(resumed.replicate(drawing(10, &runs)).first_figure, expected.first_figure) << kept;
    EXPECT_EQ(resumed.ledger().digest, whole.ledger().digest);
    const std::string rest = bytes.substr(std::min(kept + 1, bytes.size()));
    EXPECT_EQ(runs, std::min<std::ptrdiff_t>(4, std::count(rest.begin(), rest.end(), '\n'))) << kept;
    runs = 0;
    Experiment(plan).replicate(drawing(10, &runs));
    EXPECT_EQ(runs, 0) << kept;
  }
}

TEST_F(Resume, OtherInputOtherVersionsAndOtherFilesAreRefusedAndLeftAlone) {
  Experiment(plan).replicate(drawing(10));
  const std::string bytes = journal();
  Plan other = plan;
  other.input = "b";
  EXPECT_THROW(Experiment{other}, InputError);
  other = plan;
  other.options.seed = 2;
  EXPECT_THROW(Experiment{other}, InputError);
  EXPECT_EQ(journal(), bytes);
  for (const std::string text : {"name,cycle\na,1\n", "simwarp journal 3\n"}) {
    std::ofstream(plan.journal) << text;
    EXPECT_THROW(Experiment{plan}, InputError);
    EXPECT_EQ(journal(), text);
  }
}

TEST_F(Resume, AnotherBuildRepeatsOneRunOfEachScenarioAndTakesTheRestOnlyIfItAgrees) {
  plan.input = "a\nprogram 1\n";
  const Estimates expected = Experiment(plan).replicate(drawing(10));
  const std::string bytes = journal();
  plan.input = "a\nprogram 2\n";
  plan.replications = 6;
  Scenario changed = drawing(11);
  changed.name = drawing(10).name;
  const Estimates afresh = Experiment({.replications = 6}).replicate(changed);
  for (const int wanted_from_journal : {0, 6}) {
    Experiment experiment(plan);
    EXPECT_EQ(experiment.replicate(changed).first_figure, afresh.first_figure);
    EXPECT_EQ(experiment.ledger().runs_resumed, wanted_from_journal);
    EXPECT_EQ(journal(), bytes);
  }
  EXPECT_EQ(std::remove((plan.journal + ".2").c_str()), 0);
  for (const int wanted_runs : {3, 0}) {
    int runs = 0;
    const Estimates got = Experiment(plan).replicate(drawing(10, &runs));
    EXPECT_EQ(runs, wanted_runs);
    EXPECT_EQ(std::vector(got.first_figure.begin(), got.first_figure.begin() + 4), expected.first_figure);
  }
}

TEST(Arrangement, TimeWarpGetsOnlyRanksThatWholeRunsLeaveOverAndTheModelCanUse) {
  using detail::arrange;
  using Is = detail::Arrangement;
  EXPECT_EQ(arrange({}, 8, 100, 99), (Is{8, 1}));
  EXPECT_EQ(arrange({}, 8, 5, 99), (Is{5, 1}));
  EXPECT_EQ(arrange({}, 8, 2, 99), (Is{2, 4}));
  EXPECT_EQ(arrange({}, 8, 1, 3), (Is{1, 3}));
  EXPECT_EQ(arrange({}, 8, 1, 1), (Is{1, 1}));
  EXPECT_EQ(arrange({.system_allocator = true}, 8, 1, 99), (Is{1, 1}));
  EXPECT_EQ(arrange({.mode = Mode::sequential}, 8, 2, 99), (Is{2, 1}));
  EXPECT_EQ(arrange({.mode = Mode::optimistic}, 8, 100, 1), (Is{1, 8}));
}

TEST(Arrangement, GivesARunEnoughRanksToHoldIt) {
  using detail::arrange;
  using Is = detail::Arrangement;
  EXPECT_EQ(detail::ranks_to_hold(0, 900, 8), 1);
  EXPECT_EQ(detail::ranks_to_hold(1500, 900, 8), 3);
  EXPECT_EQ(detail::ranks_to_hold(90'000, 900, 8), 8);
  EXPECT_EQ(arrange({}, 8, 100, 1, 3), (Is{2, 4}));
  EXPECT_EQ(arrange({}, 8, 1, 1, 3), (Is{1, 8}));
  EXPECT_EQ(arrange({.mode = Mode::sequential}, 8, 100, 1, 3), (Is{8, 1}));
}

TEST(Mser, CutsATransientAndLeavesASteadySeries) {
  EXPECT_EQ(mser(std::vector<double>(50, 0.1)).dropped, 0U);
  Estimate dropped;
  for (const std::uint64_t seed : testing::seeds(100)) {
    Random random(seed);
    std::vector<double> series(100);
    for (std::size_t place = 0; place < series.size(); ++place)
      series[place] = random.normal(place < 12 ? 0 : 10, 1);
    EXPECT_GE(mser(series).dropped, 12U);
    dropped.add(static_cast<double>(mser(series).dropped));
  }
  EXPECT_LT(dropped.mean(), 20);
}

TEST(Mser, ASeriesThatKeepsGrowingHasNotSettled) {
  std::vector<double> series(60);
  std::iota(series.begin(), series.end(), 0);
  EXPECT_FALSE(mser(series).settled);
}

TEST(Progress, ALogGetsAFewPlainLinesWithTheTimeLeft) {
  std::ostringstream log;
  detail::ProgressDisplay display(Progress::lines, log, 0);
  display.expect(3600);
  for (int second = 1; second <= 3600; ++second) {
    display.count_run(false);
    display.show(second, 0);
  }
  const std::string text = log.str();
  EXPECT_TRUE(text.starts_with("0%, 10 of 3600 runs, 10 s gone, 60 min left\n")) << text;
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 20);
  EXPECT_EQ(text.find_first_of("\r\x1b"), std::string::npos);
}

TEST(Progress, ATerminalGetsOneLineThatIsClearedAtTheEnd) {
  std::ostringstream terminal;
  detail::ProgressDisplay display(Progress::terminal, terminal, 0);
  display.expect(1);
  display.show(0.1, 0.01);
  display.show(2, 0.25);
  display.clear();
  EXPECT_EQ(terminal.str(), "\r25%, 0 of 1 runs, 2 s gone, 6 s left\x1b[K\r\x1b[K");
}

}  // namespace
}  // namespace simwarp
