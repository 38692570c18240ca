// Standard normal draws by the ziggurat method (Marsaglia and Tsang, 2000). Random::normal inverts the
// distribution function, as Simula asks, which would take a fifth of a line's whole run.
#pragma once

#include <array>
#include <cmath>
#include <simwarp/lp/drawing/random.hpp>

namespace simwarp::line {

/// Layers of equal area under the half bell, from the widest up. The lowest stands for the tail too.
struct Ziggurat {
  static constexpr int layers = 128;
  Ziggurat();

  /// For a point that lies beyond the width of the layer above its own.
  double settle_doubt(Random& random, int layer, double x) const;

  std::array<double, layers + 1> widths{};
};

inline const Ziggurat ziggurat;

inline double standard_normal(Random& random) {
  const double scaled = random.uniform01() * Ziggurat::layers;
  const int layer = static_cast<int>(scaled);
  const double x = (2 * (scaled - layer) - 1) * ziggurat.widths[layer];
  if (std::abs(x) < ziggurat.widths[layer + 1]) [[likely]]
    return x;
  return ziggurat.settle_doubt(random, layer, x);
}

}  // namespace simwarp::line
