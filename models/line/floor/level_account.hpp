// A level that changes over time: its integral over the window, and over each shift's part of that.
#pragma once

#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

class LevelAccount {
 public:
  /// It keeps a view of the plant.
  LevelAccount(const Plant& plant, bool by_shift, double level = 0);

  double level() const { return level_; }
  void set(double level);

  // These go up to the last set(). A level that lasts no time is no peak.
  double area() const { return area_; }
  double peak() const { return peak_; }
  const std::vector<double>& area_by_shift() const { return by_shift_; }

 private:
  const Plant& plant_;
  double level_;
  double area_ = 0, peak_ = 0;
  Micros since_;
  std::vector<double> by_shift_;
};

/// Records a crew's load by shift, if the plant is small enough for that to be kept.
void record_shifts(std::uint32_t crew, const LevelAccount& held, const LevelAccount& present);

}  // namespace simwarp::line
