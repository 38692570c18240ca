// What a statistic has seen, as a plain value that can be merged, sent and reported.
#pragma once

#include <simwarp/detail/lp/statistics/moments.hpp>
#include <simwarp/detail/lp/statistics/sketch.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp {
namespace detail {
class SeriesPool;
class Statistic;
}  // namespace detail

/// A named number. It is NaN where it is undefined, like the mean of nothing.
struct Figure {
  std::string name;
  double value = 0;
};

class Summary {
 public:
  enum class Kind : std::uint8_t { counter, tally, level, histogram, quantiles };

  /// The weight of the values above the cell before, up to and including `upper`. The last has no bound.
  struct Cell {
    double upper = 0;
    double weight = 0;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& upper& weight;
    }
  };

  Summary() = default;

  const std::string& name() const { return name_; }
  Kind kind() const { return kind_; }

  /// "counter", "tally", "level", "histogram" or "quantiles".
  std::string_view kind_name() const;

  /// The same names in the same order for all of one kind:
  ///   counter            count
  ///   tally, histogram   count, mean, deviation, min, max, sum
  ///   quantiles          those of a tally, and p5, p25, p50, p75, p90, p95, p99
  ///   level              mean, deviation, min, max, integral, duration
  std::vector<Figure> figures() const;

  /// One of figures(). Throws Error if there is none of that name.
  double figure(std::string_view name) const;

  /// Empty unless it is a histogram.
  const std::vector<Cell>& cells() const { return cells_; }

  /// Any quantile, for a share from 0 to 1. Throws Error unless the kind is quantiles.
  double quantile(double share) const;

  /// Pools another's observations with these. Throws Error if the kinds or the cells' bounds differ.
  void merge(const Summary& other);

  /// Equal for the same observations in the same order.
  std::uint64_t digest() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& name_& kind_& moments_& cells_& sketch_;
  }

 private:
  friend class detail::SeriesPool;
  friend class detail::Statistic;

  std::string name_;
  Kind kind_ = Kind::counter;
  detail::Moments moments_;
  std::vector<Cell> cells_;
  detail::Sketch sketch_;
};

}  // namespace simwarp
