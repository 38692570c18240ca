#include "models/line/layout/product_reach.hpp"

#include <map>

namespace simwarp::line {
namespace {

ProductSet products_entering(const Plant& plant, const Flow& flow, std::uint32_t supply) {
  ProductSet products;
  if (flow.is_source(supply) && flow.caller_of(supply - flow.stations()) != none) return products;
  if (const auto* book =
          flow.is_source(supply) ? plant.sources[supply - flow.stations()].book.get() : nullptr) {
    for (const Order& order : book->orders) products.set(order.product);
  } else if (flow.is_source(supply) || flow.node(supply).from_raw || plant.starting_parts(supply) > 0) {
    for (const std::uint32_t product : mix_of(plant, supply).products()) products.set(product);
    if (products.none()) products.set(0);
  }
  return products;
}

}  // namespace

ProductReach::ProductReach(const Plant& plant, const Flow& flow) : set_of_(flow.supplies()) {
  std::vector<std::uint32_t> open;
  const auto bring = [&](std::uint32_t supply, const ProductSet& products) {
    if (add(supply, products)) open.push_back(supply);
  };
  for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply)
    bring(supply, products_entering(plant, flow, supply));
  for (std::uint32_t product = 0; product < plant.products.size(); ++product) {
    if (!plant.products[product].route.empty()) bring(flow.route_end(product), ProductSet().set(product));
  }
  std::multimap<std::uint32_t, std::uint32_t> called;  // supplies, by their callers off the routes
  for (std::uint32_t supply = flow.stations(); supply < flow.supplies(); ++supply) {
    const std::uint32_t caller = flow.caller_of(supply - flow.stations());
    if (caller == none) continue;
    if (!flow.node(caller).is_routed) {
      called.emplace(caller, supply);
      continue;
    }
    for (const std::uint32_t step : flow.steps_at(caller))
      bring(supply, ProductSet().set(flow.steps()[step].product));
  }
  while (!open.empty()) {
    const std::uint32_t supply = open.back();
    open.pop_back();
    const ProductSet products = at(supply);
    for (const Flow::Taker taker : flow.takers(supply)) {
      if (!flow.takes_as_main(taker)) continue;
      const ProductSet* only = flow.products_taken({1, taker.need}, supply);
      bring(taker.station, only != nullptr ? products & *only : products);
    }
    for (auto [each, end] = called.equal_range(supply); each != end; ++each) bring(each->second, products);
    if (!flow.is_source(supply) && flow.node(supply).rework_at != none)
      bring(flow.node(supply).rework_at, products);
  }
}

bool ProductReach::add(std::uint32_t supply, const ProductSet& products) {
  const ProductSet all = at(supply) | products;
  if (all == at(supply)) return false;
  const auto [entry, added] = known_.emplace(all, static_cast<std::uint32_t>(sets_.size()));
  if (added) sets_.push_back(all);
  set_of_[supply] = entry->second;
  return true;
}

}  // namespace simwarp::line
