#include "models/formalisms/plant.hpp"
#include "models/formalisms/two_machines.hpp"
#include "models/line/results/run.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/soak.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace simwarp::formalisms {
namespace {

/// The plant without events: an operation starts when its pallet has come and the one before it is done.
struct Recurrence : LogicalProcess {
  Recurrence(const plant::Settings& settings, Time end) {
    const auto cells = static_cast<std::size_t>(settings.halls * settings.cells);
    const auto per_hall = static_cast<std::size_t>(settings.cells);
    const auto pallets = static_cast<std::size_t>(settings.pallets);
    std::vector<Random> streams;
    streams.reserve(cells);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      streams.push_back(
          named_stream(fmt::format("hall {}/cell {}/machine/spindle", cell / per_hall, cell % per_hall)));
    }
    std::vector<std::vector<Time>> done(cells);
    for (std::size_t round = 0; round < 1000; ++round) {
      for (std::size_t cell = 0; cell < cells; ++cell) {
        const Time road = cell % per_hall == 0 ? settings.travel : 0;
        const Time arrival = round < pallets ? 0 : done[(cell + cells - 1) % cells][round - pallets] + road;
        const Time start = std::max(arrival, round == 0 ? 0 : done[cell].back());
        done[cell].push_back(start + settings.cycle * (1 + settings.spread * streams[cell].uniform(-1, 1)));
        if (done[cell].back() <= end) operations.add();
        energy.add(settings.power * (std::min(end, done[cell].back()) - std::min(end, start)));
      }
    }
  }

  Counter operations{"operations"};
  Tally energy{"energy"};
};

double total(const Summary& tally) { return tally.figure("mean") * tally.figure("count"); }

TEST(PlantExample, FollowsTheRecurrenceOfItsRingOnAnyRanks) {
  for (const std::uint64_t seed : testing::seeds(3)) {
    SCOPED_TRACE(seed);
    const plant::Settings settings{.halls = 6,
                                   .cells = 1 + static_cast<int>(seed % 4),
                                   .pallets = 1 + static_cast<int>(seed % 3),
                                   .travel = static_cast<Time>(seed % 2),
                                   .dump_at = 10};
    Model model = plant::model(settings);
    model.end = 40;
    const Results got = testing::expect_same_everywhere(model, {.seed = seed}).results;
    const Results wanted = simulate(model_of<Recurrence>(1, settings, model.end), {.seed = seed});
    EXPECT_EQ(got.statistic("operations").figure("count"), wanted.statistic("operations").figure("count"));
    EXPECT_NEAR(total(got.statistic("energy")), total(wanted.statistic("energy")), 1e-7);
  }
}

/// Whole seconds make ties of every kind: a failure as an operation ends, a repair as a part comes.
line::Plant random_line(std::uint64_t seed) {
  using line::Distribution;
  Random random(seed);
  const auto any_time = [&](std::int64_t least, std::int64_t most) {
    const auto seconds = [&] { return static_cast<double>(random.randint(least, most)) * line::second; };
    if (seed % 3 == 0) return Distribution::exponential(seconds() + line::second);
    return Distribution::samples(std::make_shared<const std::vector<line::Micros>>(
        std::vector{seconds(), seconds(), 2 * line::second}));
  };
  line::Plant plant;
  plant.length = 400 * line::second;
  for (const char* name : {"press", "weld"}) {
    line::Station& station = plant.stations.emplace_back();
    station.name = name;
    station.cycle = any_time(0, 4);
    if (random.draw(0.1)) continue;
    station.mtbf = any_time(1, 9);
    station.mttr = any_time(0, 6);
  }
  plant.stations[0].buffer_after = random.draw(0.1) ? line::unlimited : static_cast<std::uint32_t>(seed % 4);
  return plant;
}

std::string exits_of_line(const line::Plant& plant, std::uint64_t seed) {
  std::string exits;
  line::RunSettings settings;
  settings.on_product = [&](const line::FinishedProduct& part) {
    exits += fmt::format("exit at {:.6f}\n", part.left / line::second);
  };
  line::run_plant(plant, settings, {.seed = seed});
  return exits;
}

constexpr std::array ways{two_machines::as_processes, two_machines::as_devices, two_machines::as_components};

TEST(TwoMachinesExample, EachWayGivesTheExitTimesOfTheLineModel) {
  for (const std::uint64_t seed : testing::seeds(200)) {
    const line::Plant plant = random_line(seed);
    const std::string wanted = exits_of_line(plant, seed);
    ASSERT_NE(wanted, "");
    for (const auto way : ways) {
      ASSERT_EQ(testing::observe(two_machines::model({plant, true}, way), {.seed = seed}).output, wanted)
          << seed;
    }
  }
}

TEST(TwoMachinesExample, EachWayGivesThemDespiteRollbacks) {
  const line::Plant plant = random_line(6);
  for (const auto way : ways) {
    EXPECT_EQ(testing::expect_same_everywhere(two_machines::model({plant, true}, way)).output,
              exits_of_line(plant, 1));
  }
}

}  // namespace
}  // namespace simwarp::formalisms
