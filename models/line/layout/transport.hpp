// Where the vehicles of each fleet drive.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/layout/ways.hpp"

namespace simwarp::line {

struct Transport {
  struct Drives {
    Ways ways;
    std::vector<std::uint32_t> stops;  // places
  };

  /// Throws InputError.
  Transport(const Plant& plant, const Flow& flow);

  std::vector<Drives> of_fleet;
  std::vector<std::uint32_t> stop_of_stock;  // among those of its fleet; `none` without bins
};

}  // namespace simwarp::line
