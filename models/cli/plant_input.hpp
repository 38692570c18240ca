// Loads the plants that a command names, applies --set to each, and gives them all one window.
#pragma once

#include <cstdint>
#include <optional>
#include <simwarp/experiments.hpp>
#include <string>
#include <vector>

#include "models/line/layout/layout.hpp"
#include "models/line/load.hpp"

namespace simwarp::cli {

struct PlantRequest {
  std::vector<std::string> files;
  std::vector<Assignment> assigned;
  std::optional<line::Micros> warmup;
  std::optional<line::Micros> length;
  bool has_seed = false;  // by a flag, like the next
  bool has_replications = false;
  std::uint32_t stations_per_lp = 0;
};

/// The values of --set. Of several for one field, the last counts.
std::vector<Assignment> parse_assignments(const std::vector<std::string>& texts);

struct PlantInput {
  /// Throws InputError.
  explicit PlantInput(const PlantRequest& request);
  PlantInput(const PlantInput&) = delete;
  PlantInput& operator=(const PlantInput&) = delete;

  /// One for each file. The first has the window, seed and replications of all.
  std::vector<line::LoadedPlant> loaded;
  line::Layout layout;  // of the first
};

}  // namespace simwarp::cli
