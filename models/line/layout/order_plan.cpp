#include "models/line/layout/order_plan.hpp"

#include <algorithm>
#include <cmath>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

PlannedOrder plan_order(const Order& order, std::uint32_t source, const Plant& plant, const Flow& flow,
                        const Recipes& recipes) {
  const std::uint32_t supply = flow.stations() + source;
  PlannedOrder planned{&order,
                       source,
                       0,
                       0,
                       0,
                       recipes.yield_of_source(source),
                       0,
                       std::max(0.0, order.release),
                       flow.is_used(supply)};
  planned.priority =
      order.priority.value_or(plant.products.empty() ? 0 : plant.products[order.product].priority);
  if (flow.releases_to_routes(supply)) {
    const Product& product = plant.products[order.product];
    if (product.route.empty()) {
      const auto meant = std::ranges::find_if(plant.products, [&](const Product& other) {
        return !other.route.empty() && is_slip_for(product.name, other.name);
      });
      refuse("product: {} has no route in {}{}", quote(product.name), plant.route_file,
             meant == plant.products.end() ? "" : "; did you mean " + quote(meant->name) + "?");
    }
    if (!order.step.empty()) planned.first_step = step_named(product, order.step, product.route.size());
    planned.yield = recipes.of_step(flow.first_step(order.product) + planned.first_step).yield;
  } else if (!order.step.empty()) {
    refuse("step is given, but the order's parts go on no route");
  }
  planned.parts = static_cast<std::uint32_t>(
      std::clamp<double>(std::ceil(order.quantity / planned.yield - 1e-9), 1, limits::count));
  return planned;
}

}  // namespace

OrderPlan::OrderPlan(const Plant& plant, const Flow& flow, const Recipes& recipes) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_source;
  for (std::uint32_t source = 0; source < plant.sources.size(); ++source) {
    const OrderBook* book = plant.sources[source].book.get();
    if (book == nullptr) continue;
    for (const Order& order : book->orders) {
      by_source.emplace_back(source, orders_.size());
      orders_.push_back(at_place([&] { return fmt::format("{}: row {}", book->file, order.row); },
                                 [&] { return plan_order(order, source, plant, flow, recipes); }));
      orders_.back().first_part = parts_ + 1;
      parts_ += orders_.back().parts;
    }
    if (orders_.size() > limits::orders)
      refuse("{}: with it there are {} orders; the limit is {}", book->file, orders_.size(), limits::orders);
    if (parts_ > limits::starting_parts)
      refuse("{}: the orders add up to {} parts; the limit is {}", book->file, parts_,
             limits::starting_parts);
  }
  order_of_part_.reserve(parts_);
  for (std::uint32_t index = 0; index < orders_.size(); ++index)
    order_of_part_.insert(order_of_part_.end(), orders_[index].parts, index);
  std::ranges::stable_sort(by_source, {},
                           [&](const auto& entry) { return orders_[entry.second].described->release; });
  by_release_ = Lists<std::uint32_t>(plant.sources.size(), by_source);
}

}  // namespace simwarp::line
