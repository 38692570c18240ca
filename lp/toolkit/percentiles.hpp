// The figures of any number of values that are not negative, in bounded memory, inside an LP or outside.
#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace simwarp {

/// Percentiles interpolate between neighbours, as a spreadsheet's do. They are exact for up to 16,384 values.
/// Beyond that, values that differ by less than 0.1% of (value + 1) stand as their mean.
class Percentiles {
 public:
  /// Throws Error for a value that is negative or not finite.
  void add(double value);

  std::uint64_t count() const { return count_; }

  // These are NaN where there is too little to tell.
  double mean() const;
  double deviation() const;
  double min() const;
  double max() const;

  /// Throws Error unless the share is from 0 to 1.
  double percentile(double share) const;

  /// The values in rising order, each with how often it came.
  std::vector<std::pair<double, double>> sorted() const;

 private:
  struct Bucket {
    double sum = 0;
    double count = 0;
  };

  void add_to_bucket(double value);

  std::uint64_t count_ = 0;
  double first_ = 0;  // the sums are of differences from it, which keeps the variance accurate
  double sum_ = 0;
  double squares_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = 0;
  std::vector<double> exact_;
  std::vector<std::vector<Bucket>> octaves_;  // each is empty until a value falls in it
};

}  // namespace simwarp
