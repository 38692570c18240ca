#include <simwarp/topology.hpp>

#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

#include <map>

namespace simwarp {
namespace {

struct Stepwise : LogicalProcess {
  Level height{"height"};
  Tally seen{"seen"};
  Counter steps{"steps"};

  Task main() override {
    for (const Time gap : {5, 5, 25}) {
      co_await hold(gap);
      height.add(static_cast<double>(id() + 1));
      seen.add(time());
      steps.add(2);
    }
    co_await passivate();
  }
};

std::vector<double> over_time(const Results& results, std::size_t statistic, std::string_view figure) {
  std::vector<double> values;
  values.reserve(results.series.size());
  for (const Results::Window& window : results.series)
    values.push_back(window.statistics.at(statistic).figure(figure));
  return values;
}

TEST(Series, EachWindowHasWhatHappenedInIt) {
  Model model = model_of<Stepwise>(2);
  model.end = 45;
  const Results plain = simulate(model);
  model.series_interval = 10;
  model.statistics_by_lp = true;
  const Results results = simulate(model);
  EXPECT_EQ(results.digest, plain.digest);
  EXPECT_EQ(over_time(results, 0, "mean"), (std::vector<double>{0.75, 3, 3, 3.75, 4.5}));
  EXPECT_EQ(over_time(results, 1, "sum"), (std::vector<double>{30, 0, 0, 70, 0}));
  EXPECT_EQ(over_time(results, 2, "count"), (std::vector<double>{8, 0, 0, 4, 0}));
  EXPECT_EQ(results.series.back().until, 45);
  EXPECT_EQ(results.by_lp.at(1).statistics.at(0).figure("max"), 6);

  model.warmup = 32;
  EXPECT_EQ(over_time(simulate(model), 0, "duration"), (std::vector<double>{16, 10}));
  model.series_interval = 1e-4;
  EXPECT_THROW(simulate(model), InputError);
}

struct Courier : LogicalProcess {
  const Grid& grid;
  Inbox<int> parcels{"parcels", {.stay = true}};
  Random random = stream("work");

  explicit Courier(const Grid& given) : grid(given) {}

  Task main() override {
    const std::vector<LpId> neighbours = grid.neighbours(id());
    for (const LpId other : neighbours) send(other, 0);
    for (;;) {
      const int hops = co_await parcels.receive();
      co_await hold(random.negexp(1));
      send(neighbours[static_cast<std::size_t>(hops) % neighbours.size()], hops + 1);
    }
  }
};

TEST(Series, AddUpToTheWholeRunOnAnyRanks) {
  Model model = model_on<Courier>(Grid::torus(4, 3));
  model.end = 300;
  model.series_interval = 7;
  const Results alone = simulate(model);
  const Results spread = testing::simulate_on({.ranks = 3}, model);
  EXPECT_GT(spread.events_rolled_back, 0U);
  ASSERT_EQ(alone.series.size(), 43U);
  std::map<std::string, double> sums;
  for (std::size_t window = 0; window < alone.series.size(); ++window) {
    for (std::size_t place = 0; const Summary& statistic : alone.series[window].statistics) {
      EXPECT_EQ(statistic.digest(), spread.series.at(window).statistics.at(place++).digest());
      if (statistic.kind() != Summary::Kind::counter)
        sums[statistic.name()] +=
            statistic.figure(statistic.kind() == Summary::Kind::level ? "integral" : "sum");
    }
  }
  EXPECT_NEAR(sums["parcels.size"], alone.statistic("parcels.size").figure("integral"), 1e-6);
  EXPECT_NEAR(sums["parcels.stay"], alone.statistic("parcels.stay").figure("sum"), 1e-6);
  // Little's law, but for those that still lie there.
  EXPECT_NEAR(sums["parcels.stay"] / sums["parcels.size"], 1, 0.05);
}

}  // namespace
}  // namespace simwarp
