// Seeded random plants with walks, drift, chains, sequence, calls, vehicles, choices and holidays.
#pragma once

#include <cstdint>

#include "models/line/plant/plant.hpp"

namespace simwarp::line::testing {

/// A random shop with some of these. It can be run, but may well deadlock.
Plant random_assembly(std::uint64_t seed);

}  // namespace simwarp::line::testing
