// A count that changes over time, and its integral over the measured window.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/floor/records.hpp"

namespace simwarp::line {

class Gauge {
 public:
  /// With a `bin_width`, it also keeps the integral over each bin from time 0 on.
  explicit Gauge(Micros warmup, Micros bin_width = 0)
      : warmup_(static_cast<std::int64_t>(warmup)), bin_width_(static_cast<std::int64_t>(bin_width)) {}

  std::int64_t level() const { return level_; }
  void add(std::int64_t change);

  /// Up to now.
  Area area();
  void record_bins(std::uint32_t stock);

 private:
  void fill_bins(std::int64_t now);

  Area area_ = 0;
  std::int64_t level_ = 0;
  std::int64_t since_ = 0;
  std::int64_t warmup_;
  std::int64_t bin_width_;
  std::vector<Area> bins_;
};

}  // namespace simwarp::line
