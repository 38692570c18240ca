#include <simwarp/detail/lp/drawing/ziggurat.hpp>

#include <simwarp/detail/lp/drawing/random.hpp>

#include <cmath>

namespace simwarp {
namespace {

// For 128 layers.
constexpr double tail_start = 3.442619855899;
constexpr double layer_area = 9.91256303526217e-3;

double bell(double x) { return std::exp(-x * x / 2); }

}  // namespace

detail::Ziggurat::Ziggurat() {
  widths[0] = layer_area / bell(tail_start);
  widths[1] = tail_start;
  for (int layer = 2; layer < layers; ++layer) {
    widths[layer] = std::sqrt(-2 * std::log(layer_area / widths[layer - 1] + bell(widths[layer - 1])));
  }
}

// Early, so that it is there for any static initialiser.
[[gnu::init_priority(101)]] const detail::Ziggurat detail::ziggurat;

double Random::normal_in_wedge_or_tail(int layer, double x) {
  while (layer == 0) {
    const double beyond = negexp(tail_start);
    if (2 * negexp(1) > beyond * beyond) return std::copysign(tail_start + beyond, x);
  }
  const auto& widths = detail::ziggurat.widths;
  return uniform(bell(widths[layer]), bell(widths[layer + 1])) < bell(x) ? x : standard_normal();
}

}  // namespace simwarp
