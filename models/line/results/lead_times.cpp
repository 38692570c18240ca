#include "models/line/results/lead_times.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/plant/limits.hpp"

namespace simwarp::line {
namespace {

/// The least of 1, 2, 5, 10, 20, ... that is at least `width`.
double round_width(double width) {
  for (double decade = 1;; decade *= 10) {
    for (const double step : {1.0, 2.0, 5.0}) {
      if (step * decade >= width) return step * decade;
    }
  }
}

}  // namespace

LeadTime lead_time_of(const Percentiles& times) {
  return {times.mean() / second, times.deviation() / second,     times.min() / second,
          times.max() / second,  times.percentile(0.5) / second, times.percentile(0.95) / second};
}

LeadTimeHistogram histogram_of(const Percentiles& times, std::uint32_t most_bins) {
  if (times.count() == 0 || most_bins == 0) return {};
  // Bins start at a multiple of their width, which may take one more. None is finer than a few buckets.
  const double width =
      round_width(std::max((times.max() - times.min()) / std::max(1U, most_bins - 1), times.max() / 200));
  const Micros start = std::floor(times.min() / width) * width;
  const auto bin_of = [&](Micros time) {
    return std::min<std::size_t>(static_cast<std::size_t>((time - start) / width), most_bins - 1);
  };
  LeadTimeHistogram histogram{start / second, width / second, std::vector<double>(bin_of(times.max()) + 1)};
  for (const auto& [time, count] : times.sorted()) histogram.counts[bin_of(time)] += count;
  return histogram;
}

}  // namespace simwarp::line
