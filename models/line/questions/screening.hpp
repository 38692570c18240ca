// Which of a large plant's levers are worth a run.
#pragma once

#include <vector>

#include "models/line/questions/levers.hpp"

namespace simwarp::line {

/// The `most` beside the cycles that the plant's states make likeliest to gain, in their given order. The
/// kinds take turns, as their scores cannot be compared, and each gets its first turn even beyond `most`.
std::vector<Lever> most_promising(const Levers& levers, const Plant& plant, const PlantEstimates& states,
                                  std::size_t most);

}  // namespace simwarp::line
