// LPs in rows and columns, numbered row by row.
#pragma once

#include <simwarp/detail/kernel/substrate/model/graph.hpp>
#include <simwarp/detail/lp/base/time.hpp>

#include <optional>
#include <vector>

namespace simwarp {

class Grid {
 public:
  /// All three throw InputError for a side below 1, or more than 10^9 places.
  Grid(LpId width, LpId height);
  static Grid torus(LpId width, LpId height);
  static Grid ring(LpId size) { return torus(size, 1); }

  /// The same places, with eight neighbours each and not four.
  [[nodiscard]] Grid with_diagonals() const;

  LpId width() const { return width_; }
  LpId height() const { return height_; }
  LpId size() const { return width_ * height_; }
  LpId x(LpId lp) const { return lp % width_; }
  LpId y(LpId lp) const { return lp / width_; }

  /// Nothing beyond an edge; a torus has none.
  std::optional<LpId> at(LpId x, LpId y) const;
  std::optional<LpId> neighbour(LpId lp, LpId dx, LpId dy) const { return at(x(lp) + dx, y(lp) + dy); }

  /// Row by row, from (-1, -1) on. Each comes once, and `lp` itself never, however small a torus is.
  std::vector<LpId> neighbours(LpId lp) const;

  Graph graph() const;

 private:
  LpId width_;
  LpId height_;
  bool wraps_ = false;
  bool has_diagonals_ = false;
};

}  // namespace simwarp
