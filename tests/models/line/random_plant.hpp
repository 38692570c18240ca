// Seeded random plants that mix every feature.
#pragma once

#include <cstdint>

#include "models/line/plant/plant.hpp"

namespace simwarp::line::testing {

enum class Ties : std::uint8_t {
  many,  // whole seconds, zero times, and stations that compete for everything
  idle,  // whole seconds and zero times, but nothing to compete for, so that no tie has a winner
  none,  // random times, and nothing that two stations could ask for in the same instant
};

/// It can be run, but may well deadlock.
Plant random_plant(std::uint64_t seed, Ties ties);

}  // namespace simwarp::line::testing
