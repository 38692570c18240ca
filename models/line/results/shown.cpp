#include "models/line/results/shown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::line {

std::string shown(const Estimate& estimate, double unit) {
  const double mean = estimate.mean() / unit;
  const double half_width = estimate.ci95() / unit;
  if (std::isnan(mean)) return "-";
  const auto decimals_for = [](double size, int digits) {
    return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(size))), 0, 6);
  };
  if (half_width > 1e-6)
    return fmt::format("{0:.{2}f} ± {1:.{2}f}", mean, half_width, decimals_for(half_width, 2));
  return fmt::format("{:.{}f}", mean, mean == std::floor(mean) ? 0 : decimals_for(std::abs(mean), 4));
}

std::string shown_share(const Estimate& share) {
  return std::isnan(share.mean()) ? "-" : fmt::format("{:.1f}%", 100 * share.mean());
}

TimeUnit unit_for(double seconds) {
  if (seconds * second >= 3 * hour) return {hour / second, "h"};
  return seconds * second >= 5 * minute ? TimeUnit{minute / second, "min"} : TimeUnit{1, "s"};
}

}  // namespace simwarp::line
