// Runs one replication of a plant.
#pragma once

#include <cstdint>
#include <functional>
#include <simwarp/kernel/cluster/cluster.hpp>
#include <simwarp/kernel/model.hpp>
#include <simwarp/kernel/results.hpp>
#include <vector>

#include "models/line/figures.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

struct FinishedProduct {
  std::uint64_t number;
  std::uint32_t product;  // in the mix; 0 if there is none
  Micros entered, left;
};

/// What is not asked for costs nothing, and what is asked for changes no other figure.
struct RunSettings {
  std::uint32_t stations_per_lp = 0;  // 0 leaves it to the plant
  std::uint32_t histogram_bins = 0;   // at most this many
  std::uint32_t timeline_bins = 0;    // at most this many, over warm-up and length

  // The states of these stations' machines, between two times that count from 0.
  std::vector<std::uint32_t> gantt_stations;
  Micros gantt_from = 0;
  Micros gantt_to = 0;

  /// Called on the first rank for each product that leaves in the window, by time left.
  std::function<void(const FinishedProduct&)> on_product;
};

struct PlantRun {
  Figures figures;  // on the cluster's first rank only
  Results results;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& figures& results;
  }
};

/// Collective, like simulate(). The seed and the replication are those of `options`. A deadlock is no
/// exception, but Figures::deadlock. Throws InputError for a plant that cannot be run.
PlantRun run_plant(const Plant& plant, const RunSettings& settings = {}, const Options& options = {},
                   const Cluster& cluster = {});

/// The same on an engine of the caller's choice, which must run the model once.
PlantRun run_plant_with(const Plant& plant, const RunSettings& settings,
                        const std::function<Results(const Model&)>& engine);

/// How many LPs a run will have.
std::uint32_t count_lps(const Plant& plant, std::uint32_t stations_per_lp);

}  // namespace simwarp::line
