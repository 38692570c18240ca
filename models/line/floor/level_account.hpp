// A level that changes over time: its integral over the window, and over each shift's part of that.
#pragma once

#include <algorithm>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// The part of a stretch up to now that lies in the window, and in the shift unless that is null.
inline Micros measured_since(Micros since, Micros warmup, const Shift* shift) {
  const Micros from = std::max(since, warmup);
  const Micros to = std::max(time(), warmup);
  return shift != nullptr ? shift->on_before(to) - shift->on_before(from) : to - from;
}

class LevelAccount {
 public:
  explicit LevelAccount(Micros from, double level = 0) : level_(level), since_(from) {}

  double level() const { return level_; }
  void set(double level) {
    if (time() > since_) {
      area_ += level_ * (time() - since_);
      peak_ = std::max(peak_, level_);
      since_ = time();
    }
    level_ = level;
  }

  // These go up to the last set(). A level that lasts no time is no peak.
  double area() const { return area_; }
  double peak() const { return peak_; }
  Micros since() const { return since_; }

 private:
  double level_;
  double area_ = 0, peak_ = 0;
  Micros since_;
};

class AccountByShift {
 public:
  /// It keeps a view of the plant.
  explicit AccountByShift(const Plant& plant, double level = 0)
      : plant_(plant), total_(plant.warmup, level), by_shift_(plant.counted_shifts()) {}

  double level() const { return total_.level(); }
  void set(double level);
  void add(double change) { set(level() + change); }

  double area() const { return total_.area(); }
  const std::vector<double>& area_by_shift() const { return by_shift_; }

 private:
  const Plant& plant_;
  LevelAccount total_;
  std::vector<double> by_shift_;
};

/// Records a crew's load by shift, if the plant is small enough for that to be kept.
void record_shifts(std::uint32_t crew, const AccountByShift& held, const AccountByShift& present);

}  // namespace simwarp::line
