#include "models/line/floor/gauge.hpp"

#include <algorithm>
#include <simwarp/lp/logical_process.hpp>
#include <simwarp/lp/output.hpp>

namespace simwarp::line {

void Gauge::add(std::int64_t change) {
  const auto now = static_cast<std::int64_t>(time());
  area_ += Area{level_} * (std::max(now, warmup_) - std::max(since_, warmup_));
  if (bin_width_ > 0 && level_ != 0) fill_bins(now);
  since_ = now;
  level_ += change;
}

Area Gauge::area() {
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

void Gauge::record_bins(std::uint32_t stock) {
  add(0);
  for (std::uint32_t bin = 0; bin < bins_.size(); ++bin) record(BinRecord{bins_[bin], stock, bin});
}

}  // namespace simwarp::line
