// The orders of all sources, with the parts that each releases.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/line/layout/lists.hpp"
#include "models/line/layout/recipes.hpp"

namespace simwarp::line {

/// The parts of orders have the first numbers, so a part's number tells its order.
struct PlannedOrder {
  const Order* described;
  std::uint32_t source;
  std::uint32_t first_step;  // in its route, from 0
  std::uint64_t first_part;
  std::uint32_t parts;
  double yield;  // finished products for each
  double priority;
  Micros release;
  bool is_used;  // some station takes its parts
};

class OrderPlan {
 public:
  /// Throws InputError.
  OrderPlan(const Plant& plant, const Flow& flow, const Recipes& recipes);

  /// Source by source, as in the files.
  const std::vector<PlannedOrder>& all() const { return orders_; }
  std::span<const std::uint32_t> by_release(std::uint32_t source) const { return by_release_[source]; }
  std::uint32_t index_of_part(std::uint64_t number) const { return order_of_part_[number - 1]; }
  const PlannedOrder& of_part(std::uint64_t number) const { return orders_[index_of_part(number)]; }
  std::uint64_t parts() const { return parts_; }

 private:
  std::vector<PlannedOrder> orders_;
  std::vector<std::uint32_t> order_of_part_;
  Lists<std::uint32_t> by_release_;
  std::uint64_t parts_ = 0;
};

}  // namespace simwarp::line
