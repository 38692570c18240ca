// Where each piece of a plant lives. All sections read it, and none changes it. Stations and supplies go by
// position.
//
// A buffer lives with the stations that take from it. So stations that compete for a supply share a section,
// and who gets which part is always settled in one place. All of a paced line shares one too, and so
// do the stations of a choice.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/call_plan.hpp"
#include "models/line/layout/homes.hpp"
#include "models/line/layout/order_plan.hpp"
#include "models/line/layout/recipes.hpp"
#include "models/line/layout/sequence_plan.hpp"
#include "models/line/layout/shifts_in_use.hpp"
#include "models/line/layout/time_scales.hpp"
#include "models/line/layout/traffic.hpp"
#include "models/line/layout/transport.hpp"
#include "models/line/layout/walks.hpp"
#include "models/line/layout/whole_flow.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

struct Layout {
  /// Keeps a reference to `described`. Throws InputError for a plant that cannot be run.
  Layout(const Plant& described, std::uint32_t stations_per_section)
      : Layout(described, Flow(described), stations_per_section) {}
  Layout(const Plant& described, Flow its_flow, std::uint32_t stations_per_section);

  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  /// The providers are the crews, and after them the pallets, the carriers, the stocks and the fleets.
  std::uint32_t pallet_provider() const { return static_cast<std::uint32_t>(plant.crews.size()); }
  std::uint32_t carrier_provider(std::size_t carrier) const {
    return pallet_provider() + 1 + static_cast<std::uint32_t>(carrier);
  }
  std::uint32_t stock_provider(std::size_t stock) const {
    return carrier_provider(plant.carriers.size() + stock);
  }
  std::uint32_t fleet_provider(std::size_t fleet) const {
    return stock_provider(plant.stocks.size() + fleet);
  }
  /// Crews that stand in for each other share one.
  Address provider_of_team(std::uint32_t team) const;

  bool needs_pallet(std::uint32_t supply) const {
    return plant.wip_limit != unlimited && flow.carries_products(supply);
  }
  /// In the PartGraph.
  std::uint32_t node_of(const Recipe& recipe) const { return line::node_of(plant, held_, recipe); }
  /// Its place among the gates, or `none`.
  std::uint32_t gate_of(std::uint32_t supply) const;
  /// The starting products of the rows above, but for those that `station` is folded with.
  std::uint32_t starting_before(std::uint32_t station) const {
    return starting_before_[flow.index_of(station)];
  }
  /// The steps at which the parts of a source may begin.
  std::vector<std::uint32_t> first_steps_of(std::uint32_t source) const;

  const Plant& plant;

 private:
  Flow held_;

 public:
  WholeFlow flow;
  Recipes recipes;
  OrderPlan orders;
  SequencePlan sequence;
  CallPlan calls;
  std::vector<Walks> walks;
  Transport transport;
  std::uint32_t sections = 0;
  Homes cells, buffers, sources, providers;
  Traffic traffic;
  Address ledger;       // of the orders; nowhere, unless the plant runs to its last order
  Micros patience = 0;  // the ledger's

  Micros period = 0;               // of its shifts
  bool products_may_wait = false;  // outside, for a pallet

  // Products are numbered without a shared counter: first those of orders, then those there at the start, and
  // then in turns by gate.
  std::vector<std::uint32_t> gates;  // the supplies that let products in, in rising order
  std::uint32_t starting_products = 0;

 private:
  void number_starting_parts();
  void place_sources();
  void place_providers();

  std::vector<std::uint32_t> starting_before_;
};

}  // namespace simwarp::line
