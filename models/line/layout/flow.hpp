// A plant with its names resolved: who takes what from whom. It knows only the stations that are held; see
// WholeFlow for all.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/line/layout/lists.hpp"
#include "models/line/layout/plant_names.hpp"
#include "models/line/layout/teams.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

using ProductSet = std::bitset<limits::products>;

inline bool can_fail_while_free(const Station& station) {
  return station.mtbf && station.details->failure_clock == FailureClock::calendar;
}

/// A supply is a queue that parts are taken from. The stations' buffers come first, under the stations' own
/// indices, and then the sources.
class Flow {
 public:
  /// A term of `from` that names supplies.
  struct Need {
    std::uint32_t count;
    std::uint32_t id;  // unique in the plant
  };
  struct StockNeed {
    std::uint32_t stock;
    std::uint32_t count;
  };
  struct Taker {
    std::uint32_t station;
    std::uint32_t need;  // its id
  };

  /// What a station refers to, as indices into the plant's lists or the teams, or `none`.
  struct Node {
    std::uint32_t workers = none;
    std::uint32_t repair_crew = none;
    std::uint32_t shift = none;
    std::uint32_t rework_at = none;
    std::uint32_t pace = none;
    // The main part comes in one of these three ways, or only as rework.
    bool from_raw : 1 = false;
    bool from_first_need : 1 = false;
    bool is_routed : 1 = false;

    bool gets_rework : 1 = false;
    bool has_rival_machines : 1 = false;  // it has several, and its kit or picker chooses among them
    bool is_picked : 1 = false;     // it needs more than a plain machine can do, or shares a supply with such
    bool is_caller : 1 = false;     // of a source
    bool is_sequenced : 1 = false;  // it picks by sequence, and has parts to choose from

    bool operator==(const Node&) const = default;
  };

  /// The steps of all routes are numbered through, product by product.
  struct RouteStep {
    const Step* described;
    std::uint32_t product, station;
    std::uint32_t workers = none;
    std::uint32_t fleet = none;
    std::uint32_t first_need = 0, end_need = 0;    // among its station's
    std::uint32_t first_stock = 0, end_stock = 0;  // likewise
  };

  struct CarrierLoop {
    std::uint32_t take, free;
  };

  /// Points into the plant. Throws InputError for one that cannot be run.
  explicit Flow(const Plant& plant);

  std::uint32_t stations() const { return static_cast<std::uint32_t>(node_of_.size()); }
  std::uint32_t supplies() const { return takers_.size(); }
  std::uint32_t need_count() const { return choices_.size(); }
  bool is_source(std::uint32_t supply) const { return supply >= stations(); }

  const Node& node(std::uint32_t station) const { return nodes_[node_of_[station]]; }
  std::span<const Need> needs(std::uint32_t station) const { return needs_[station]; }
  std::span<const StockNeed> stock_needs(std::uint32_t station) const {
    return stock_needs_.size() > 0 ? stock_needs_[station] : std::span<const StockNeed>();
  }
  /// The supplies that can meet a need.
  std::span<const std::uint32_t> choices(Need need) const { return choices_[need.id]; }
  /// The supplies of all the station's needs, in order.
  std::span<const std::uint32_t> inputs(std::uint32_t station) const {
    const auto all = needs(station);
    return all.empty() ? std::span<const std::uint32_t>() : choices_.joined(all.front().id, all.back().id);
  }
  std::span<const Taker> takers(std::uint32_t supply) const { return takers_[supply]; }
  bool takes_as_main(Taker taker) const {
    return node(taker.station).from_first_need && needs(taker.station).front().id == taker.need;
  }
  /// The supplies of the main part, if it comes from any.
  std::span<const std::uint32_t> main_inputs(std::uint32_t station) const {
    return node(station).from_first_need ? choices(needs(station).front()) : std::span<const std::uint32_t>();
  }

  /// Whether it takes single parts from one buffer that it has to itself.
  bool has_plain_input(std::uint32_t station) const;

  bool shares_a_supply(std::uint32_t station) const;
  /// Whether the order of an instant's events could decide which parts its machines get.
  bool has_choice(std::uint32_t station) const;

  /// Where products skip stations: those that a need takes from a supply, or null for all.
  const ProductSet* products_taken(Need need, std::uint32_t supply) const;
  /// Those that skip all the stations behind a supply, and so leave from it; or null.
  const ProductSet* products_leaving(std::uint32_t supply) const;

  const std::vector<RouteStep>& steps() const { return steps_; }
  std::uint32_t first_step(std::uint32_t product) const { return first_step_[product]; }
  std::span<const std::uint32_t> steps_at(std::uint32_t station) const { return steps_at_[station]; }
  /// The steps that it is a choice among, itself included. They are numbered as here.
  StepRow row_of(std::uint32_t step) const;
  /// The station at which a product's route ends.
  std::uint32_t route_end(std::uint32_t product) const {
    return steps_[first_step_[product + 1] - 1].station;
  }
  bool releases_to_routes(std::uint32_t supply) const {
    return is_source(supply) && !steps_.empty() && takers(supply).empty();
  }

  bool is_used(std::uint32_t source_supply) const {
    return !steps_.empty() || !takers(source_supply).empty();
  }

  const Teams& teams() const { return teams_; }
  std::span<const std::uint32_t> paced_stations(std::uint32_t pace) const { return paced_[pace]; }
  std::uint32_t shift_of_pace(std::uint32_t pace) const { return pace_shifts_[pace]; }
  std::uint32_t shift_of_source(std::uint32_t supply) const { return source_shifts_[supply - stations()]; }
  std::uint32_t shift_of_fleet(std::uint32_t fleet) const { return fleet_shifts_[fleet]; }
  // These are `none` for a source that nobody calls, and for a stock without bins.
  std::uint32_t caller_of(std::uint32_t source) const { return callers_[source]; }
  std::uint32_t fleet_of(std::uint32_t stock) const { return stock_fleets_[stock]; }
  const std::vector<CarrierLoop>& carrier_loops() const { return carrier_loops_; }

  bool delivers(std::uint32_t station) const { return takers(station).empty(); }
  /// Whether a chain of main parts leads from here to a delivering station.
  bool carries_products(std::uint32_t supply) const { return carries_products_[supply]; }

  /// All stations, each after those that feed it unless they form a loop. A feeder line is not split up.
  const std::vector<std::uint32_t>& order() const { return order_; }

 private:
  class Linker;

  void resolve_steps(const Plant& plant, PlantNames& names);
  void resolve_study(const Plant& plant, PlantNames& names);
  void resolve_stations(const Plant& plant, PlantNames& names);
  void link(const Plant& plant, PlantNames& names);
  void find_picked(const Plant& plant);
  void prepare_paces_and_sequences(const Plant& plant);
  void find_rival_machines(const Plant& plant);
  void find_takers(std::size_t supplies);
  void find_order(const Plant& plant);
  void find_products();
  void share_nodes();

  std::vector<Node> nodes_;  // one for each station at first, and in the end for each run of like ones
  std::vector<std::uint32_t> node_of_;
  Lists<Need> needs_;
  Lists<StockNeed> stock_needs_;  // only with stocks
  Lists<std::uint32_t> choices_;
  Lists<Taker> takers_;
  std::vector<bool> carries_products_;
  std::vector<std::uint32_t> order_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ProductSet> products_taken_;  // by need and supply
  std::map<std::uint32_t, ProductSet> products_leaving_;
  std::vector<RouteStep> steps_;
  std::vector<std::uint32_t> first_step_;
  Lists<std::uint32_t> steps_at_;  // only with routes
  Teams teams_;
  Lists<std::uint32_t> paced_;
  std::vector<std::uint32_t> pace_shifts_, source_shifts_, fleet_shifts_, callers_, stock_fleets_;
  std::vector<CarrierLoop> carrier_loops_;
};

/// The station's time for a product. It is empty if the station has none, or the product skips it.
const Distribution& cycle_for(const Station& station, const std::string& product);

ProductSet products_skipping(const Plant& plant, const Station& station);

/// The mix that a source or a station that takes from raw runs through.
const Mix& mix_of(const Plant& plant, std::uint32_t supply);
/// The same by the number of the source, which is `none` for a station.
const Mix& mix_of_source(const Plant& plant, std::uint32_t source);

}  // namespace simwarp::line
