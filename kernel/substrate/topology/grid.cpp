#include <simwarp/detail/kernel/substrate/topology/grid.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp {

Grid::Grid(LpId width, LpId height) : width_(width), height_(height) {
  if (width < 1 || height < 1 || width > 1'000'000'000 / height)
    throw InputError(fmt::format("a grid needs 1 to 1000000000 places, and not {} by {}", width, height));
}

Grid Grid::torus(LpId width, LpId height) {
  Grid grid(width, height);
  grid.wraps_ = true;
  return grid;
}

Grid Grid::with_diagonals() const {
  Grid grid = *this;
  grid.has_diagonals_ = true;
  return grid;
}

std::optional<LpId> Grid::at(LpId x, LpId y) const {
  if (wraps_) return (y % height_ + height_) % height_ * width_ + (x % width_ + width_) % width_;
  if (x < 0 || x >= width_ || y < 0 || y >= height_) return {};
  return y * width_ + x;
}

std::vector<LpId> Grid::neighbours(LpId lp) const {
  std::vector<LpId> all;
  all.reserve(has_diagonals_ ? 8 : 4);
  for (const LpId dy : {-1, 0, 1}) {
    for (const LpId dx : {-1, 0, 1}) {
      const LpId other = neighbour(lp, dx, dy).value_or(lp);
      if (other != lp && (has_diagonals_ || dx * dy == 0) && std::ranges::count(all, other) == 0)
        all.push_back(other);
    }
  }
  return all;
}

Graph Grid::graph() const {
  Graph graph{std::vector<double>(static_cast<std::size_t>(size()), 1), {}};
  for (LpId lp = 0; lp < size(); ++lp) {
    for (const LpId other : neighbours(lp)) {
      if (lp < other) graph.edges.push_back({lp, other});
    }
  }
  return graph;
}

}  // namespace simwarp
