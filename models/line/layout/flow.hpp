// A plant with its names resolved: who takes what from whom.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/line/layout/lists.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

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

  /// What a station refers to, as indices into the plant's lists, or `none`.
  struct Node {
    std::uint32_t workers = none;
    std::uint32_t repair_crew = none;
    std::uint32_t shift = none;
    std::uint32_t rework_at = none;
    bool from_raw = false;  // the main part does; otherwise it comes from the first need
    bool gets_rework = false;
  };

  /// Throws InputError for a plant that cannot be run.
  explicit Flow(const Plant& plant);

  std::uint32_t stations() const { return static_cast<std::uint32_t>(nodes_.size()); }
  std::uint32_t supplies() const { return takers_.size(); }
  std::uint32_t need_count() const { return choices_.size(); }
  bool is_source(std::uint32_t supply) const { return supply >= stations(); }

  const Node& node(std::uint32_t station) const { return nodes_[station]; }
  std::span<const Need> needs(std::uint32_t station) const { return needs_[station]; }
  std::span<const StockNeed> stock_needs(std::uint32_t station) const { return stock_needs_[station]; }
  /// The supplies that can meet a need.
  std::span<const std::uint32_t> choices(Need need) const { return choices_[need.id]; }
  /// The supplies of all the station's needs, in order.
  std::span<const std::uint32_t> inputs(std::uint32_t station) const { return inputs_[station]; }
  std::span<const Taker> takers(std::uint32_t supply) const { return takers_[supply]; }

  bool delivers(std::uint32_t station) const { return takers(station).empty(); }
  /// Whether a chain of main parts leads from here to a delivering station.
  bool carries_products(std::uint32_t supply) const { return carries_products_[supply]; }

  /// All stations, each after those that feed it unless they form a loop. A feeder line is not split up.
  const std::vector<std::uint32_t>& order() const { return order_; }

 private:
  class Names;

  void add_terms(const Plant& plant, std::uint32_t station, Names& names);
  void find_takers(std::size_t supplies);
  void find_order(const Plant& plant);
  void find_products();

  std::vector<Node> nodes_;
  Lists<Need> needs_;
  Lists<StockNeed> stock_needs_;
  Lists<std::uint32_t> choices_;
  Lists<std::uint32_t> inputs_;
  Lists<Taker> takers_;
  std::vector<bool> carries_products_;
  std::vector<std::uint32_t> order_;
};

/// "line.csv: row 3 (weld)", to open a message.
std::string place_of(const Plant& plant, const Station& station);

/// The station's time for a product of the mix. It is empty if the station has none.
const Distribution& cycle_for(const Station& station, const std::string& product);

}  // namespace simwarp::line
