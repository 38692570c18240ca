#include <simwarp/detail/lp/toolkit/gauge.hpp>

#include <algorithm>

namespace simwarp {

void Gauge::account_until(std::int64_t now) {
  area_ += Area{level_} * (std::max(now, from_) - std::max(since_, from_));
  if (bin_width_ > 0 && level_ != 0) fill_bins(now);
  since_ = now;
}

Gauge::Area Gauge::area() {
  add(0);
  return area_;
}

void Gauge::fill_bins(std::int64_t now) {
  for (std::int64_t from = since_; from < now;) {
    const std::int64_t bin = from / bin_width_;
    const std::int64_t to = std::min(now, (bin + 1) * bin_width_);
    bins_.resize(static_cast<std::size_t>(bin) + 1);
    bins_.back() += Area{level_} * (to - from);
    from = to;
  }
}

const std::vector<Gauge::Area>& Gauge::bins() {
  add(0);
  return bins_;
}

}  // namespace simwarp
