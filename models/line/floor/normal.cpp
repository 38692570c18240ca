#include "models/line/floor/normal.hpp"

namespace simwarp::line {
namespace {

// For 128 layers.
constexpr double tail_start = 3.442619855899;
constexpr double layer_area = 9.91256303526217e-3;

double bell(double x) { return std::exp(-x * x / 2); }

}  // namespace

Ziggurat::Ziggurat() {
  widths[0] = layer_area / bell(tail_start);
  widths[1] = tail_start;
  for (int layer = 2; layer < layers; ++layer) {
    widths[layer] = std::sqrt(-2 * std::log(layer_area / widths[layer - 1] + bell(widths[layer - 1])));
  }
}

double Ziggurat::settle_doubt(Random& random, int layer, double x) const {
  while (layer == 0) {
    const double beyond = random.negexp(tail_start);
    if (2 * random.negexp(1) > beyond * beyond) return std::copysign(tail_start + beyond, x);
  }
  const bool is_under_bell = random.uniform(bell(widths[layer]), bell(widths[layer + 1])) < bell(x);
  return is_under_bell ? x : standard_normal(random);
}

}  // namespace simwarp::line
