// Where each piece of a plant lives. All sections read it, and none changes it.
//
// A station is two pieces: its cell, which holds the machines, and its intake, which collects their parts.
// A plain intake is just the buffer that it takes from, and any other is a kit. Intakes that compete for a
// supply live in one section together with all their supplies' buffers, so that who gets which part is always
// settled in one place. Most often that is simply the section of the station that takes. A picked station has
// no intake; its cell lives there itself, and so does all of a paced line.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/layout/homes.hpp"
#include "models/line/layout/order_plan.hpp"
#include "models/line/layout/recipes.hpp"
#include "models/line/layout/time_scales.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// Those that the stations, paces and crews go by, and with `has_sources` those of the sources too.
std::vector<const Shift*> shifts_in_use(const Plant& plant, const Flow& flow, bool has_sources);

/// After which all shifts that are used repeat; 0 without any.
Micros period_of_shifts(const Plant& plant, const Flow& flow);

struct Layout {
  /// Keeps a reference to `described`. Throws InputError for a plant that cannot be run.
  Layout(const Plant& described, std::uint32_t stations_per_section)
      : Layout(described, Flow(described), stations_per_section) {}
  Layout(const Plant& described, Flow its_flow, std::uint32_t stations_per_section);

  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  /// The pools are the crews, and after them the pallets and the carriers.
  std::uint32_t pallet_pool() const { return static_cast<std::uint32_t>(plant.crews.size()); }
  std::uint32_t carrier_pool(std::uint32_t carrier) const { return pallet_pool() + 1 + carrier; }
  /// `station` is the one at that position, or stands for it.
  Address intake_of(std::uint32_t station, std::uint32_t position) const {
    return flow.has_plain_input(station) ? buffers.at(plain_supply_of(station, position)) : kits[station];
  }
  std::uint32_t plain_supply_of(std::uint32_t station, std::uint32_t position) const {
    return position > plant.folds.position_of(station)
               ? position - 1
               : plant.folds.last_position_of(flow.inputs(station).front());
  }
  /// By position, both.
  std::uint32_t first_taker_of(std::uint32_t position) const {
    const std::uint32_t supply = plant.folds.station_at(position);
    return position < plant.folds.last_position_of(supply)
               ? position + 1
               : plant.folds.position_of(flow.takers(supply).front().station);
  }
  /// The roster or the pool that a team is called from.
  Address home_of_team(std::uint32_t team) const;
  bool needs_pallet(std::uint32_t supply) const {
    return plant.wip_limit != unlimited && flow.carries_products(supply);
  }
  /// Its place among the gates, or `none`.
  std::uint32_t gate_of(std::uint32_t supply) const;
  const std::string& name_of(std::uint32_t supply) const {
    return flow.is_source(supply) ? plant.sources[supply - flow.stations()].name
                                  : plant.stations[supply].name;
  }

  /// The operations of a section, and its messages to and from others, to be expected in an hour. Only if
  /// there are several.
  Graph::Neighbourhood traffic_of(std::uint32_t section) const {
    return {{links_[section].begin(), links_[section].end()}, loads_[section]};
  }

  const Plant& plant;
  Flow flow;
  Recipes recipes;
  OrderPlan orders;
  std::uint32_t sections = 0;
  StationHomes cells, buffers;
  Homes kits, sources, pools, rosters, stocks;
  Address ledger;       // of the orders; nowhere, unless the plant runs to its last order
  Micros patience = 0;  // the ledger's

  Micros period = 0;               // of its shifts
  bool products_may_wait = false;  // outside, for a pallet

  // Products are numbered without a shared counter: first those of orders, then those there at the start, and
  // then in turns by gate.
  std::vector<std::uint32_t> starting_before;  // for each held station, the starting products of earlier rows
  std::vector<std::uint32_t> gates;            // the supplies that let products in, in rising order
  std::uint32_t starting_products = 0;

 private:
  void place_resources();
  Graph expected_traffic(const Cut& cut) const;
  void keep_by_section(Graph traffic);

  std::vector<double> loads_;
  Lists<Graph::Neighbourhood::Link> links_;
};

}  // namespace simwarp::line
