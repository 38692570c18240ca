// The table for normal draws by the ziggurat method (Marsaglia and Tsang, 2000).
#pragma once

#include <array>

namespace simwarp::detail {

/// Layers of equal area under the half bell, from the widest up. The lowest stands for the tail too.
struct Ziggurat {
  static constexpr int layers = 128;

  Ziggurat();

  std::array<double, layers + 1> widths{};
};

extern const Ziggurat ziggurat;

}  // namespace simwarp::detail
