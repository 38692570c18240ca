// The mean, spread and range of weighted values, in constant memory.
#pragma once

#include <algorithm>
#include <limits>

namespace simwarp::detail {

/// Sums are taken from the first value. That is as accurate as a running mean for values far from 0, and
/// needs no division.
struct Moments {
  void add(double value, double value_weight) {
    if (weight == 0) [[unlikely]]
      origin = value;
    const double offset = value - origin;
    weight += value_weight;
    offsets += value_weight * offset;
    squares += value_weight * offset * offset;
    widen(value);
  }

  void widen(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  void merge(const Moments& other);

  double sum() const { return origin * weight + offsets; }

  // These are NaN where there is too little to tell.
  double mean() const;
  double deviation(double weight_spent_on_mean) const;
  double min() const;
  double max() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& weight& origin& offsets& squares& low& high;
  }

  double weight = 0;
  double origin = 0;
  double offsets = 0;
  double squares = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

}  // namespace simwarp::detail
