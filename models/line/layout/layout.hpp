// Where each piece of a plant lives. All sections read it, and none changes it.
//
// A station is two pieces: its cell, which holds the machines, and its intake, which collects their parts.
// Intakes that compete for a supply live in one section together with all their supplies' buffers, so that
// who gets which part is always settled in one place. Most often that is simply the section of the station
// that takes. A picked station has no intake; its cell lives there itself, and so does all of a paced line.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/layout/lists.hpp"
#include "models/line/layout/order_plan.hpp"
#include "models/line/layout/recipes.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

/// A section, and a place among its pieces of one kind.
struct Address {
  std::uint32_t section = none;
  std::uint32_t slot = none;
  bool operator==(const Address&) const = default;
};

/// All pieces of one kind: where each is, and which are in each section.
class Homes {
 public:
  Homes() = default;
  /// A piece whose section is `none` does not exist.
  Homes(std::uint32_t sections, const std::vector<std::uint32_t>& section_of);

  Address operator[](std::uint32_t piece) const { return addresses_[piece]; }
  std::span<const std::uint32_t> in(std::uint32_t section) const { return members_[section]; }

 private:
  std::vector<Address> addresses_;
  Lists<std::uint32_t> members_;
};

struct Layout {
  /// Keeps a reference to `described`. Throws InputError for a plant that cannot be run.
  Layout(const Plant& described, std::uint32_t stations_per_section);

  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  /// The pools are the crews, and after them the pallets and the carriers.
  std::uint32_t pallet_pool() const { return static_cast<std::uint32_t>(plant.crews.size()); }
  std::uint32_t carrier_pool(std::uint32_t carrier) const { return pallet_pool() + 1 + carrier; }
  /// The roster or the pool that a team is called from.
  Address home_of_team(std::uint32_t team) const;
  bool needs_pallet(std::uint32_t supply) const {
    return plant.wip_limit != unlimited && flow.carries_products(supply);
  }
  const std::string& name_of(std::uint32_t supply) const {
    return flow.is_source(supply) ? plant.sources[supply - flow.stations()].name
                                  : plant.stations[supply].name;
  }

  const Plant& plant;
  Flow flow;
  Recipes recipes;
  OrderPlan orders;
  std::uint32_t sections = 0;
  Homes cells, intakes, buffers, sources, pools, rosters, stocks;

  Micros period = 0;               // after which all shifts that are used repeat; 0 without any
  bool passes_at_once = false;     // parts may cross from one section to another in no time
  bool products_may_wait = false;  // outside, for a pallet

  // Products are numbered without a shared counter: first those of orders, then those there at the start, and
  // then in turns by gate.
  std::vector<std::uint32_t> starting_before;  // for each station, the starting products of earlier rows
  std::vector<std::uint32_t> gate;             // for each supply that lets products in, its turn
  std::uint32_t starting_products = 0;
  std::uint32_t gates = 0;

  /// The operations of each section, and the messages between them, to be expected in an hour. It is empty
  /// for a single section.
  Graph traffic;

 private:
  void place_resources();
  Graph expected_traffic() const;
};

}  // namespace simwarp::line
