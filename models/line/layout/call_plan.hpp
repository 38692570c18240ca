// Which stations call parts from sources, and which match those parts to their products.
//
// Each such station is a level on a part's way, and a part carries the highest level that it has passed. So
// one that comes round again after rework calls nothing twice, and one that is scrapped knows what it has
// called in vain.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "models/line/layout/part_graph.hpp"

namespace simwarp::line {

/// Nodes are those of the PartGraph.
class CallPlan {
 public:
  /// 0 where a station does not do it.
  struct Levels {
    std::uint32_t match = 0, call = 0;
  };
  /// Where the parts of a source wait to be matched.
  struct Matching {
    std::uint32_t supply;   // its position
    std::uint32_t count;    // for one product
    std::uint32_t product;  // `none` for all
    std::uint32_t level;
  };

  /// Throws InputError.
  CallPlan(const Plant& plant, const Flow& flow, const Recipes& recipes);

  bool empty() const { return matchings_.empty(); }
  Levels levels_at(std::uint32_t node) const;
  /// The sources that are called here, and the matched ones that are called before.
  std::span<const std::uint32_t> called_up_to(std::uint32_t node) const { return called_up_to_[node]; }
  /// 0 if the product never comes to the source's caller.
  std::uint32_t level_of_call(std::uint32_t source, std::uint32_t product) const;
  const std::vector<Matching>& matchings(std::uint32_t source) const { return matchings_[source]; }
  bool is_matched(Flow::Need need) const { return matched_needs_.contains(need.id); }
  /// The source of the called parts at a node where parts are scrapped.
  std::uint32_t origin_at(std::uint32_t node) const { return origins_[node].front(); }

 private:
  class Planner;

  std::map<std::uint32_t, Levels> levels_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> call_levels_;  // by source and product
  std::vector<std::vector<Matching>> matchings_;
  std::set<std::uint32_t> matched_needs_;
  Lists<std::uint32_t> called_up_to_, origins_;
};

}  // namespace simwarp::line
