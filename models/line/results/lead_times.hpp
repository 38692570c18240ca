// The figures of any number of lead times, in bounded memory.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "models/line/figures.hpp"
#include "models/line/units.hpp"

namespace simwarp::line {

/// Percentiles interpolate between neighbours, as a spreadsheet's do. They are exact for up to 16,384 times.
/// Beyond that, times within 0.1% of each other stand as their mean.
class LeadTimes {
 public:
  void add(Micros time);

  std::uint64_t count() const { return count_; }
  LeadTime summary() const;
  LeadTimeHistogram histogram(std::uint32_t most_bins) const;

 private:
  struct Bucket {
    double sum = 0;
    double count = 0;
  };

  void add_to_bucket(Micros time);
  /// Times in rising order, each with how often it came.
  std::vector<std::pair<Micros, double>> sorted() const;

  std::uint64_t count_ = 0;
  Micros first_ = 0;  // the sums are of differences from it, which keeps the variance accurate
  double sum_ = 0;
  double squares_ = 0;
  Micros min_ = never;
  Micros max_ = 0;
  std::vector<Micros> exact_;
  std::vector<std::vector<Bucket>> octaves_;  // each is empty until a time falls in it
};

}  // namespace simwarp::line
