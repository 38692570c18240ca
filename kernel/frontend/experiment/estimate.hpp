// The mean of independent replications, with its Student-t interval.
#pragma once

#include <cstdint>
#include <span>

namespace simwarp {

class Estimate {
 public:
  Estimate() = default;
  explicit Estimate(std::span<const double> values);

  /// NaN, a figure that a run could not measure, is left out.
  void add(double value);

  std::uint64_t count() const { return count_; }

  /// NaN without a value.
  double mean() const;

  /// Of the mean. Like ci95(), it is NaN with fewer than two values.
  double standard_error() const;

  /// Half the width of the 95% confidence interval.
  double ci95() const;

  /// Of the same values, each multiplied by `factor`.
  Estimate scaled(double factor) const {
    Estimate result = *this;
    result.mean_ *= factor;
    result.squares_ *= factor * factor;
    return result;
  }

  /// Whether the interval leaves out 0. For paired differences: whether the data separate the alternatives.
  bool differs_from_zero() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& count_& mean_& squares_;
  }

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // of the deviations from the mean
};

/// Of `these[i] - those[i]`, as far as both go.
Estimate paired_difference(std::span<const double> these, std::span<const double> those);

}  // namespace simwarp
