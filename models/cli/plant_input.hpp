// Loads the plants that a command names, applies --set to each, and gives them all one window.
#pragma once

#include <cstdint>
#include <optional>
#include <simwarp/experiments.hpp>
#include <span>
#include <string>
#include <vector>

#include "models/line/layout/layout.hpp"
#include "models/line/loading/load.hpp"
#include "models/line/loading/survey.hpp"
#include "models/line/questions/questions.hpp"

namespace simwarp::cli {

struct PlantRequest {
  std::vector<std::string> files;
  std::vector<Assignment> assigned;
  Sweep sweep;
  std::vector<std::string> stations_to_change;  // besides those that these two name
  std::optional<line::Micros> warmup;
  std::optional<line::Micros> length;
  bool logs_steps = false;
  bool finds_warmup = false;  // --warmup auto
  bool has_seed = false;      // by a flag, like the next
  bool has_replications = false;
  std::uint32_t stations_per_lp = 0;
};

/// The values of --set. Of several for one field, the last counts.
std::vector<Assignment> parse_assignments(const std::vector<std::string>& texts);

struct PlantInput {
  /// Throws InputError. There is a survey for each file, or none at all.
  PlantInput(const PlantRequest& request, std::span<const line::Survey> surveys);
  PlantInput(const PlantInput&) = delete;
  PlantInput& operator=(const PlantInput&) = delete;

  /// One for each file. The first has the window, seed and replications of all.
  std::vector<line::LoadedPlant> loaded;
  line::Layout layout;          // of the first
  std::size_t model_bytes = 0;  // of the largest
  bool is_random = false;       // any of the plants, in any scenario
  line::NotesOnSweep on_sweep;
  std::string sweep_fault;  // it is told after the plant's warnings
};

/// Collective. The plants read from `surveys` for as long as they are used. Throws InputError.
const PlantInput& load_input(const Cluster& cluster, const PlantRequest& request,
                             std::vector<line::Survey>& surveys);

}  // namespace simwarp::cli
