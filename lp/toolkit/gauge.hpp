// A count that changes over time, and its exact integral, for models whose times are whole numbers.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>

#include <cstdint>
#include <vector>

namespace simwarp {

/// Unlike a Level it is not reported, and never rounds. So LPs can count the same things in and out
/// separately, although their areas are huge and nearly cancel.
class Gauge {
 public:
  __extension__ using Area = __int128;

  /// With a `bin_width`, it also keeps the integral over each bin from time 0 on.
  explicit Gauge(Time from = 0, Time bin_width = 0)
      : from_(static_cast<std::int64_t>(from)), bin_width_(static_cast<std::int64_t>(bin_width)) {}

  std::int64_t level() const { return level_; }
  void add(std::int64_t change) {
    if (const auto now = static_cast<std::int64_t>(time()); now != since_) account_until(now);
    level_ += change;
  }

  /// Up to now.
  Area area();

  /// Up to the last in which the level was not 0.
  const std::vector<Area>& bins();

 private:
  void account_until(std::int64_t now);
  void fill_bins(std::int64_t now);

  Area area_ = 0;
  std::int64_t level_ = 0;
  std::int64_t since_ = 0;
  std::int64_t from_;
  std::int64_t bin_width_;
  std::vector<Area> bins_;
};

}  // namespace simwarp
