#include <simwarp/detail/kernel/frontend/experiment/warmup.hpp>

#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>

#include <cmath>
#include <limits>

namespace simwarp {

Truncation mser(std::span<const double> series) {
  const std::size_t furthest = series.size() / 2;
  Truncation best;
  double least = std::numeric_limits<double>::infinity();
  Estimate rest;
  for (std::size_t dropped = series.size(); dropped-- > 0;) {
    rest.add(series[dropped]);
    if (dropped > furthest || std::isnan(series[dropped]) || rest.count() < 2) continue;
    const auto count = static_cast<double>(rest.count());
    double error = rest.standard_error() * std::sqrt((count - 1) / count);
    if (error < 1e-9 * std::abs(rest.mean())) error = 0;  // rounding in a constant series
    if (error <= least) {
      least = error;
      best = {dropped, dropped == 0 || dropped < furthest};
    }
  }
  return best;
}

}  // namespace simwarp
