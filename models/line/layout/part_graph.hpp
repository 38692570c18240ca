// Where a part can get to from where it is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/layout/recipes.hpp"

namespace simwarp::line {

/// The nodes are the supplies that are held, and after them the steps. Off the routes, a station and its
/// buffer are one node.
class PartGraph {
 public:
  /// By the kinds of link that count; each includes forward main ones, unless it goes back along them.
  enum class Way : std::uint8_t { back, on, on_or_to_rework, on_or_built_in };

  explicit PartGraph(const Flow& flow);

  std::uint32_t nodes() const { return links_.size(); }
  /// `starts` included, in no order.
  std::vector<std::uint32_t> reached(std::vector<std::uint32_t> starts, Way way);

 private:
  struct Link {
    std::uint32_t to;
    Way way;
  };

  Lists<Link> links_;
  std::vector<bool> is_seen_;
};

inline std::uint32_t node_of(const Plant& plant, const Flow& flow, const Recipe& recipe) {
  return recipe.step != none ? flow.supplies() + recipe.step : plant.folds.station_at(recipe.station);
}

}  // namespace simwarp::line
