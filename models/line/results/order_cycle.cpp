#include "models/line/results/order_cycle.hpp"

#include <cmath>

namespace simwarp::line {

double cost_put_off(const Stock& stock, const InventoryRecord& inventory, double hours) {
  if (!stock.reorder_at || !stock.order_up_to || inventory.drawn == 0) return 0;
  const double items_an_hour = static_cast<double>(inventory.drawn) / hours;
  const std::int64_t top = *stock.order_up_to;
  const std::int64_t bottom = *stock.reorder_at;

  // Of holding and backlog, while the position falls steadily from the top to this one.
  const auto cost_down_to = [&](std::int64_t position) {
    const auto area = [&](std::int64_t items) {
      const auto level = static_cast<double>(items);
      return (items > 0 ? stock.holding_cost : stock.backlog_cost) * level * std::abs(level) / 2;
    };
    return (area(top) - area(position)) / items_an_hour;
  };
  const double cost_an_item = (stock.order_cost + cost_down_to(bottom)) / static_cast<double>(top - bottom);
  const auto owed_at = [&](std::int64_t position) {
    return cost_an_item * static_cast<double>(top - position) - cost_down_to(position);
  };
  return owed_at(inventory.closing_position) - owed_at(inventory.opening_position);
}

}  // namespace simwarp::line
