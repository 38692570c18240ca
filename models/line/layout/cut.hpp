// Cuts a plant into sections, one to an LP, along the flow of its parts.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

/// The section of each station, numbered from 0 along the flow. A section has at most `most_stations`;
/// with 0, the size follows from the plant. The cut depends on nothing else, and takes linear time.
std::vector<std::uint32_t> cut_into_sections(const Plant& plant, const Flow& flow,
                                             std::uint32_t most_stations);

/// A rough guess at the parts that pass each supply in an hour. It only guides the placement of sections.
std::vector<double> expected_rates(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
