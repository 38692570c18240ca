// What must hold for any plant, tried on seeded random ones.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "models/line/results/estimates.hpp"
#include "models/line/results/run.hpp"
#include "tests/models/line/random_assembly.hpp"
#include "tests/models/line/random_plant.hpp"
#include "tests/models/line/random_shop.hpp"
#include "tests/support/network.hpp"
#include "tests/support/soak.hpp"

namespace simwarp::line::testing {
namespace {

using simwarp::testing::seeds;

// The tests vary their settings by the seed's low bits, so the kind goes by a factor that they do not use.
Plant any_plant(std::uint64_t seed) {
  if (seed % 7 < 3) return random_assembly(seed + seed / 7);
  return seed % 5 < 2 ? random_plant(seed, Ties::many) : random_shop(seed + seed / 5);
}

RunSettings cut_into(std::uint64_t stations) {
  return {.stations_per_lp = static_cast<std::uint32_t>(stations)};
}

void expect_equal_figures(const Figures& got, const Figures& wanted, double rounding = 0) {
  const std::vector<double> a = flatten(got);
  const std::vector<double> b = flatten(wanted);
  ASSERT_EQ(a.size(), b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    ASSERT_TRUE(std::abs(a[i] - b[i]) <= rounding * (1 + std::abs(b[i])) ||
                (std::isnan(a[i]) && std::isnan(b[i])))
        << "figure " << i << ": " << a[i] << ", " << b[i];
  }
  EXPECT_EQ(got.deadlock, wanted.deadlock);
  EXPECT_EQ(got.warnings, wanted.warnings);
}

double topic_figure(const Figures& figures, Topic topic, std::size_t row, std::size_t figure = 0) {
  return figures.topics.at(static_cast<std::size_t>(topic)).at(row * form_of(topic).figures.size() + figure);
}

/// Items that the operations have certainly drawn.
double least_drawn(const Plant& plant, const Figures& figures, const Stock& stock) {
  double drawn = 0;
  for (std::size_t index = 0; index < plant.stations.size(); ++index) {
    const Station& station = plant.stations[index];
    const auto sends_it_back = [&](const Station& other) { return other.details->rework_at == station.name; };
    if (station.details->rework > 0 || std::ranges::any_of(plant.stations, sends_it_back)) continue;
    for (const Term& term : station.details->from)
      drawn += term.names.front() == stock.name ? term.count * figures.stations[index].operations : 0;
  }
  return drawn;
}

void expect_sound_bins_and_vehicles(const Plant& plant, const Figures& figures) {
  for (std::size_t index = 0; index < plant.stocks.size(); ++index) {
    const Stock& stock = plant.stocks[index];
    if (stock.bin == 0) continue;
    EXPECT_LE(figures.stocks[index].on_hand, stock.bin * stock.bins + 1e-9);
    if (plant.warmup > 0 || plant.fleets[0].drive.time.mean() == 0) continue;
    // Bins that are called at time 0 lie before the window.
    EXPECT_LE(least_drawn(plant, figures, stock),
              (figures.stocks[index].orders + 2 * stock.bins) * stock.bin);
  }
  for (std::size_t fleet = 0; fleet < plant.fleets.size(); ++fleet) {
    double all = 0;
    for (std::size_t duty = 0; duty < 4; ++duty) {
      EXPECT_GE(topic_figure(figures, Topic::vehicles, fleet, duty), 0);
      all += topic_figure(figures, Topic::vehicles, fleet, duty);
    }
    EXPECT_NEAR(all, 1, 1e-12);
  }
}

void expect_sound_station(const Station& station, const StationFigures& got, double window, double helped) {
  SCOPED_TRACE(station.name);
  EXPECT_NEAR(got.busy + got.starved + got.blocked + got.down + got.setup + got.no_worker + got.off_shift +
                  got.service,
              1, 1e-12);
  EXPECT_LE(got.buffer_max, station.buffer_after);
  EXPECT_LE(got.buffer_mean, got.buffer_max + 1e-9);
  EXPECT_LE(got.queue_max, station.details->buffer_before);
  if (station.cycle && station.cycle.law()->kind == Distribution::Kind::fixed &&
      station.details->product_cycles.empty()) {
    // No work is lost or done twice, whatever interrupts it. Each machine may straddle an edge of the window.
    const double cycle = station.cycle.mean() / second;
    EXPECT_NEAR((got.busy + helped) * window * station.machines, got.operations * cycle,
                (station.machines + (helped > 0 ? 2 * std::ceil(cycle) : 0)) * cycle + 1e-6);
  }
}

TEST(RandomPlants, ConservePartsAndAccountForAllTime) {
  Balance all;
  for (const std::uint64_t seed : seeds(1000)) {
    SCOPED_TRACE(seed);
    const Plant plant = any_plant(seed);
    const Figures figures = run_plant(plant, cut_into(seed % 4), {.seed = seed}).figures;
    const Balance& parts = figures.balance;
    EXPECT_EQ(parts.in, parts.out + parts.scrapped + parts.built_in + parts.inside);
    EXPECT_GE(figures.wip, 0);
    const auto makes_more = [](const Station& station) { return station.details->makes > 1; };
    if (std::ranges::none_of(plant.stations, makes_more)) {
      EXPECT_LE(figures.wip, plant.wip_limit);
    }
    for (std::size_t i = 0; i < plant.crews.size(); ++i)
      EXPECT_FALSE(figures.crews[i].busy + topic_figure(figures, Topic::walks, i) > 1 + 1e-12);
    expect_sound_bins_and_vehicles(plant, figures);
    for (std::size_t i = 0, paced = 0; i < plant.stations.size(); ++i) {
      const double helped =
          plant.stations[i].details->pace.empty() ? 0 : topic_figure(figures, Topic::helpers, paced++);
      expect_sound_station(plant.stations[i], figures.stations[i], figures.measured, helped);
    }
    all.out += parts.out;
    all.scrapped += parts.scrapped;
    all.built_in += parts.built_in;
  }
  EXPECT_GT(std::min({all.out, all.scrapped, all.built_in}), 100U);
}

TEST(RandomPlants, NobodyWorksInTwoPlacesOrWhileAway) {
  double worked = 0;
  for (const std::uint64_t seed : seeds(400)) {
    SCOPED_TRACE(seed);
    const Plant plant = seed % 5 < 2 ? random_assembly(seed) : random_shop(seed);
    const Figures figures = run_plant(plant, cut_into(seed % 3), {.seed = seed}).figures;
    double needed = 0;
    for (std::size_t i = 0; i < plant.stations.size(); ++i) {
      const Station& station = plant.stations[i];
      const StationFigures& got = figures.stations[i];
      needed += station.machines * station.details->workers.count *
                (got.setup + (station.details->attend ? 0 : got.busy));
    }
    double held = 0;
    for (std::size_t i = 0; i < plant.crews.size(); ++i) {
      double present = plant.crews[i].size;
      for (const Crew::Staffing& staffing : plant.crews[i].by_shift) {
        const Shift& shift = *std::ranges::find(plant.shifts, staffing.shift, &Shift::name);
        present += staffing.size *
                   (shift.on_before(plant.warmup + plant.length) - shift.on_before(plant.warmup)) /
                   plant.length;
      }
      EXPECT_LE(figures.crews[i].busy, 1 + 1e-12);
      held += figures.crews[i].busy * present;
    }
    EXPECT_LE(needed, held + 1e-9);
    worked += needed;
  }
  EXPECT_GT(worked, std::ssize(seeds(400)) / 40);
}

TEST(RandomPlants, TheCutChangesNothing) {
  for (const std::uint64_t seed : seeds(2400)) {
    SCOPED_TRACE(seed);
    const Plant plant =
        seed % 4 > 0 ? any_plant(seed) : random_plant(seed, seed % 8 == 0 ? Ties::none : Ties::idle);
    expect_equal_figures(run_plant(plant, cut_into(1 + seed % 3), {.seed = seed}).figures,
                         run_plant(plant, {}, {.seed = seed}).figures, 1e-9);
  }
}

TEST(RandomPlants, NorInAnInstantOfVeryManyRounds) {
  const std::uint64_t seed =
      7585;  // a station with no cycle fills its buffer while another waits for a worker
  const Plant plant = random_assembly(seed);
  expect_equal_figures(run_plant(plant, cut_into(1), {.seed = seed}).figures,
                       run_plant(plant, {}, {.seed = seed}).figures, 1e-9);
}

TEST(RandomPlants, SimulatedRanksGiveTheSequentialFigures) {
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : seeds(100)) {
    SCOPED_TRACE(seed);
    const Plant plant = any_plant(seed);
    const RunSettings settings = cut_into(1 + seed % 2);
    const PlantRun wanted = run_plant(plant, settings, {.seed = seed});
    PreparedRun run(plant, settings);
    const Results results = simwarp::testing::simulate_on(
        {.ranks = 2 + static_cast<int>(seed % 3), .seed = seed}, run.model, {.seed = seed});
    EXPECT_EQ(results.digest, wanted.results.digest);
    expect_equal_figures(run.figures(results), wanted.figures);
    rolled_back += results.events_rolled_back;
  }
  EXPECT_GT(rolled_back, 1000U);
}

// CTest also runs this one under mpirun.
TEST(RandomPlants, RealRanksGiveTheSequentialFigures) {
  const Cluster world = Cluster::world();
  std::uint64_t rolled_back = 0;
  for (const std::uint64_t seed : seeds(30)) {
    SCOPED_TRACE(seed);
    const Plant plant = any_plant(seed);
    const PlantRun got = run_plant(plant, cut_into(1), {.mode = Mode::optimistic, .seed = seed}, world);
    const PlantRun wanted = run_plant(plant, cut_into(1), {.mode = Mode::sequential, .seed = seed});
    EXPECT_EQ(got.results.digest, wanted.results.digest);
    if (world.rank() == 0) expect_equal_figures(got.figures, wanted.figures);
    rolled_back += got.results.events_rolled_back;
  }
  EXPECT_EQ(rolled_back > 0, world.size() > 1);
}

TEST(RandomPlants, KeepAllTheirStateInsideTheirLps) {
  for (const std::uint64_t seed : seeds(30)) {
    SCOPED_TRACE(seed);
    const Plant plant = any_plant(seed);
    expect_equal_figures(run_plant(plant, cut_into(2), {.check_rollback = true}).figures,
                         run_plant(plant, cut_into(2), {.system_allocator = true}).figures);
  }
}

TEST(RandomPlants, StoppedEarlyTheyEqualAShorterRun) {
  for (const std::uint64_t seed : seeds(100)) {
    SCOPED_TRACE(seed);
    Plant plant = any_plant(seed);
    Options options;
    options.on_progress = [&](Time now) {
      if (now > plant.warmup) interrupt();
    };
    PlantRun stopped = run_plant(plant, cut_into(2), options);
    clear_interrupt();
    plant.length = stopped.results.end_time - plant.warmup;
    // It has a row for each day that it was to run.
    stopped.figures.topics[static_cast<std::size_t>(Topic::days)].resize(rows_of(plant, Topic::days));
    expect_equal_figures(stopped.figures, run_plant(plant, cut_into(2)).figures);
  }
}

TEST(RandomPlants, ADeadlockIsReportedIfAndOnlyIfStationsStopForGood) {
  int deadlocks = 0;
  std::vector<std::uint64_t> chosen = seeds(1000);
  chosen.push_back(13683);  // an empty paced line shares its supply, where a part waits that is not for it
  for (const std::uint64_t seed : chosen) {
    SCOPED_TRACE(seed);
    Plant plant = any_plant(seed);
    plant.warmup = 0;
    plant.length = static_cast<double>(20 + seed % 300) * second;
    const Figures early = run_plant(plant).figures;
    plant.warmup = 500 * second;
    plant.length = 1500 * second;
    const Figures late = run_plant(plant).figures;
    if (!early.deadlock.empty()) {
      ++deadlocks;
      EXPECT_NE(late.deadlock, "") << "it ended: " << early.deadlock;
    }
    const bool stands_still =
        std::all_of(late.stations.begin(), late.stations.end(),
                    [](const StationFigures& station) { return station.operations == 0; });
    const bool may_run_out =
        std::ranges::any_of(plant.sources, [](const Source& source) { return source.book != nullptr; });
    EXPECT_FALSE(stands_still && !may_run_out && late.deadlock.empty());
  }
  EXPECT_GT(deadlocks, std::ssize(seeds(1000)) / 100);
}

TEST(RandomPlants, ChartsAgreeWithTheFiguresAndChangeNone) {
  for (const std::uint64_t seed : seeds(100)) {
    SCOPED_TRACE(seed);
    Plant plant = any_plant(seed);
    plant.warmup = 0;
    RunSettings settings{.stations_per_lp = 3,
                         .histogram_bins = 20,
                         .timeline_bins = 40,
                         .gantt_stations = {1},
                         .gantt_to = plant.length};
    const Figures got = run_plant(plant, settings).figures;
    expect_equal_figures(got, run_plant(plant, cut_into(3)).figures);

    const auto sum = [](const std::vector<double>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0);
    };
    EXPECT_EQ(sum(got.histogram.counts), got.completed);
    EXPECT_LE(got.histogram.counts.size(), 20U);
    EXPECT_NEAR(sum(got.timeline.wip) / 40, got.wip, 1e-6);
    EXPECT_NEAR(sum(got.timeline.throughput_per_hour) / 40, got.throughput_per_hour, 1e-6);
    for (std::size_t i = 0; i < got.stocks.size(); ++i)
      EXPECT_NEAR(sum(got.timeline.on_hand[i]) / 40, got.stocks[i].on_hand, 1e-6);
    std::array<double, state_count> shares{};
    for (const StateInterval& interval : got.gantt) {
      shares.at(static_cast<std::size_t>(interval.state)) +=
          (interval.end - interval.start) / got.measured / plant.stations[1].machines;
    }
    const StationFigures& s = got.stations[1];
    const std::array wanted{s.off_shift, s.down,  s.blocked, s.starved,
                            s.no_worker, s.setup, s.busy,    s.service};
    for (std::size_t state = 0; state < state_count; ++state)
      EXPECT_NEAR(shares.at(state), wanted.at(state), 1e-9);
  }
}

}  // namespace
}  // namespace simwarp::line::testing
