// Where a piece of a plant lives.
#pragma once

#include <cstdint>

#include "models/line/plant/limits.hpp"

namespace simwarp::line {

/// A section, and a place among its pieces of one kind.
struct Address {
  std::uint32_t section = none;
  std::uint32_t slot = none;
  bool operator==(const Address&) const = default;
};

}  // namespace simwarp::line
