// The small changes that might raise a plant's output, and which of them are worth a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/line/experiments/scenario_runner.hpp"

namespace simwarp::line {

/// 10% off one time, or one more of something.
struct Lever {
  enum class Kind : std::uint8_t { cycle, setup, repair, travel, place_after, worker, pallet };

  Kind kind;
  std::size_t owner = 0;  // in the plant's list of stations, or of whatever else the kind applies to
};

/// All that the plant has, but for the cycles.
std::vector<Lever> levers_beside_cycles(const Plant& plant);

void pull(Lever lever, Plant& plant);

/// With the names filled in, and no estimates.
LeverGain describe(Lever lever, const Plant& plant);

/// The `most` that the plant's states make likeliest to gain, in their given order. The kinds take turns, as
/// their scores cannot be compared, and each gets its first turn even beyond `most`.
std::vector<Lever> most_promising(const std::vector<Lever>& levers, const Plant& plant,
                                  const PlantEstimates& states, std::size_t most);

}  // namespace simwarp::line
