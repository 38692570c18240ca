// Quantiles in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

/// Counts values by their leading bits, so that a cell is a fixed share of its value wide. When there would
/// be too many cells, all drop a bit (as in UDDSketch; Epicoco and others, 2020). Cells nest, so the state
/// depends only on which values were seen, and not on their order or on how they were split and merged.
class Sketch {
 public:
  static constexpr std::size_t most_cells = 2048;

  void add(double value);
  void merge(const Sketch& other);

  /// The least value with at least `share` of all values at or below it. NaN if there are none.
  double quantile(double share) const;

  std::uint64_t hash() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& cells_& dropped_bits_;
  }

 private:
  void drop_bits(unsigned bits);

  std::vector<std::uint64_t> cells_;  // sorted; each has a key above a count
  unsigned dropped_bits_ = 0;
};

}  // namespace simwarp::detail
