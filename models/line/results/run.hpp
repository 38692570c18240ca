// Runs one replication of a plant.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <simwarp/experiments.hpp>
#include <vector>

#include "models/line/plant/plant.hpp"
#include "models/line/results/figures.hpp"

namespace simwarp::line {

struct Layout;

struct FinishedProduct {
  std::uint64_t number;
  std::uint32_t product;  // in the plant's; 0 if it has none
  std::uint32_t order;    // among those of all sources, or `none`
  Micros entered, left;
};

/// One part in one operation. Pauses lie between its start and its end, and the setup does not.
struct FinishedOperation {
  PartName part;
  std::uint32_t station, machine;
  std::uint32_t step;  // among the steps of all routes, or `none`
  Micros start, end;
};

/// A run keeps this many spans of machines at most, and as many changes of levels.
inline constexpr std::size_t most_charted = 600'000;

/// What is not asked for costs nothing, and what is asked for changes no other figure.
struct RunSettings {
  std::uint32_t stations_per_lp = 0;  // 0 leaves it to the plant
  std::uint32_t histogram_bins = 0;   // at most this many
  std::uint32_t timeline_bins = 0;    // this many over warm-up and length, and more if the run goes on

  // The states of the machines at these positions, between two times that count from 0.
  std::vector<std::uint32_t> gantt_stations;
  Micros gantt_from = 0;
  Micros gantt_to = 0;

  /// Called on the first rank for each product that leaves in the window, by time left.
  std::function<void(const FinishedProduct&)> on_product;
  /// The same for each operation that ends in it.
  std::function<void(const FinishedOperation&)> on_operation;

  /// Of this very plant, with this many stations to an LP, if that has been worked out already.
  const Layout* layout = nullptr;
};

/// A model of a plant that can be simulated once, and the figures that this gives.
class PreparedRun {
 public:
  /// `plant` must outlive it. Throws InputError for a plant that cannot be run.
  PreparedRun(const Plant& plant, const RunSettings& settings);
  ~PreparedRun();

  /// After the run, and once. They are empty on all ranks but the first. A deadlock is not thrown, but
  /// described.
  Figures figures(const Results& results);

  Model model;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A rough guess at the memory that its sections take.
std::size_t bytes_of_model(const Plant& plant);

struct PlantRun {
  Figures figures;
  Results results;
};

/// Prepares, simulates and measures. Collective, like simulate().
PlantRun run_plant(const Plant& plant, const RunSettings& settings = {}, const Options& options = {},
                   const Cluster& cluster = {});

}  // namespace simwarp::line
