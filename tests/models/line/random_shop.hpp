// Seeded random plants with routes, orders, batches, paces, carriers, services and crews by shift.
#pragma once

#include <cstdint>

#include "models/line/plant/plant.hpp"

namespace simwarp::line::testing {

/// It can be run, but may well deadlock. Even seeds have routes, and odd ones a flow table.
Plant random_shop(std::uint64_t seed);

}  // namespace simwarp::line::testing
