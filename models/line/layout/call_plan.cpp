#include "models/line/layout/call_plan.hpp"

#include <algorithm>

#include "models/line/layout/product_reach.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

class CallPlan::Planner {
 public:
  Planner(CallPlan& plan, const Plant& plant, const Flow& flow)
      : plan_(plan), plant_(plant), flow_(flow), graph_(flow) {
    for (std::uint32_t source = 0; source < plant.sources.size(); ++source) {
      if (flow.caller_of(source) != none) sources_of_.emplace(flow.caller_of(source), source);
    }
  }

  void find_origins(const Recipes& recipes) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> origins;
    for (const auto& [caller, source] : sources_of_) {
      for (const std::uint32_t node : graph_.reached({flow_.stations() + source}, Way::on_or_to_rework))
        origins.emplace_back(node, source);
    }
    plan_.origins_ = {graph_.nodes(), origins};
    for (const auto& [node, source] : origins) {
      const bool is_step = node >= flow_.supplies();
      if (source == plan_.origins_[node].front() || (!is_step && flow_.is_source(node))) continue;
      const std::uint32_t station = is_step ? flow_.steps()[node - flow_.supplies()].station : node;
      if ((is_step ? recipes.of_step(node - flow_.supplies()).scrap
                   : plant_.stations[station].details->scrap) == 0)
        continue;
      refuse(
          "{}: it scraps called parts of both {} and {}, and cannot tell which to call again; give them "
          "stations of their own",
          place_of(plant_, plant_.stations[station]), name_of(plan_.origins_[node].front()), name_of(source));
    }
  }

  /// Strikes off the sources whose callers depend on no others.
  void refuse_circles() {
    std::multimap<std::uint32_t, std::uint32_t> called_at;  // by node
    for (const auto& [caller, source] : sources_of_) {
      for (const std::uint32_t node : nodes_at(caller, true)) called_at.emplace(node, source);
    }
    std::map<std::uint32_t, std::set<std::uint32_t>> leads_to;
    std::map<std::uint32_t, std::uint32_t> depends_on;
    for (const auto& [caller, source] : sources_of_) {
      std::set<std::uint32_t>& later = leads_to[source];
      for (const std::uint32_t node : graph_.reached({flow_.stations() + source}, Way::on_or_built_in)) {
        for (auto [each, end] = called_at.equal_range(node); each != end; ++each)
          depends_on[each->second] += later.insert(each->second).second ? 1U : 0U;
      }
    }
    std::vector<std::uint32_t> free;
    for (const auto& [source, later] : leads_to) {
      if (!depends_on.contains(source)) free.push_back(source);
    }
    while (!free.empty()) {
      const auto struck = leads_to.extract(free.back());
      free.pop_back();
      for (const std::uint32_t source : struck.mapped()) {
        if (--depends_on[source] == 0) free.push_back(source);
      }
    }
    for (const auto& [source, later] : leads_to) {
      if (later.empty()) continue;
      refuse(
          "{}.called_by: the calls go round in a circle, as {} gets parts that only its own calls bring; "
          "name a station before those parts join",
          place_of(plant_, "sources", plant_.sources[source].name), quote(plant_.sources[source].called_by));
    }
  }

  void check_routes() const {
    const ProductReach reach(plant_, flow_);
    for (const auto& [caller, source] : sources_of_) {
      if (!flow_.releases_to_routes(flow_.stations() + source)) continue;
      for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
        if (reach.at(flow_.stations() + source)[product] && plant_.products[product].route.empty())
          refuse("{}: no station takes from it, and {} has no route for {}; name it in a from",
                 place_of(plant_, "sources", plant_.sources[source].name), plant_.route_file,
                 quote(plant_.products[product].name));
      }
    }
  }

  void find_levels() {
    std::vector<std::uint32_t> level_after(flow_.supplies());
    for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
      if (plant_.products[product].route.empty()) continue;
      std::uint32_t& at_end = level_after[flow_.route_end(product)];
      at_end = std::max(at_end, follow_route(product));
    }
    for (const std::uint32_t station : flow_.order()) {
      if (flow_.node(station).is_routed) continue;
      std::uint32_t& level = level_after[station];
      for (const std::uint32_t supply : flow_.main_inputs(station))
        level = std::max(level, level_after[supply]);
      const auto needs = flow_.needs(station).subspan(flow_.node(station).from_first_need ? 1 : 0);
      if (add_matchings(station, station, needs, none, level + 1)) ++level;
      if (add_calls(station, station, none, level + 1)) ++level;
    }
  }

  void find_calls_before() {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> called;
    for (const auto& [caller, source] : sources_of_) {
      std::vector<std::uint32_t> nodes = nodes_at(caller, false);
      if (!plan_.matchings_[source].empty()) nodes = graph_.reached(nodes, Way::on_or_to_rework);
      for (const std::uint32_t node : nodes) called.emplace_back(node, source);
    }
    plan_.called_up_to_ = {graph_.nodes(), called};
    for (const auto& [station, node, source, product] : matches_) {
      const std::uint32_t level = plan_.level_of_call(source, product);
      if (std::ranges::count(plan_.called_up_to(node), source) > 0 && level < plan_.levels_at(node).match)
        continue;
      refuse(
          "{}: match is part, but {} is called by {}, which the main part has not come through; call it from "
          "a station before this one",
          place_of(plant_, plant_.stations[station]), name_of(source),
          quote(plant_.sources[source].called_by));
    }
  }

  void check_matches(const std::vector<std::uint32_t>& stations) {
    std::set<std::uint32_t> idle(stations.begin(), stations.end());
    for (const Matched& match : matches_) idle.erase(match.station);
    if (!idle.empty())
      refuse(
          "{}: match is part, but none of its feeder parts is called; give their source a called_by, or "
          "write match = product",
          place_of(plant_, plant_.stations[*idle.begin()]));
    for (const auto& [supply, station] : matched_supplies_) {
      for (const std::uint32_t node : graph_.reached({supply}, Way::back)) {
        if (node >= flow_.stations() || plant_.starting_parts(node) == 0) continue;
        refuse(
            "{}: start_with gives parts that were called for no product, so {} would never take them; leave "
            "it out",
            place_of(plant_, plant_.stations[node]), quote(plant_.stations[station].name));
      }
    }
  }

 private:
  using Way = PartGraph::Way;

  struct Matched {
    std::uint32_t station, node, source, product;
  };

  std::string name_of(std::uint32_t source) const { return quote(plant_.sources[source].name); }

  std::vector<std::uint32_t> nodes_at(std::uint32_t station, bool only_first_visits) const {
    if (!flow_.node(station).is_routed) return {station};
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t product = none; const std::uint32_t step : flow_.steps_at(station)) {
      const std::uint32_t own = flow_.steps()[step].product;
      if (std::exchange(product, own) != own || !only_first_visits) nodes.push_back(flow_.supplies() + step);
    }
    return nodes;
  }

  /// Returns the last level.
  std::uint32_t follow_route(std::uint32_t product) {
    std::uint32_t level = 0;
    for (std::uint32_t first = flow_.first_step(product); first < flow_.first_step(product + 1);) {
      const auto end = static_cast<std::uint32_t>(flow_.row_of(first).end);
      bool matches = false;
      bool calls = false;
      for (std::uint32_t index = first; index < end; ++index) {
        const Flow::RouteStep& step = flow_.steps()[index];
        const auto needs =
            flow_.needs(step.station).subspan(step.first_need, step.end_need - step.first_need);
        matches |= add_matchings(step.station, flow_.supplies() + index, needs, product, level + 1);
      }
      level += matches ? 1 : 0;
      for (; first < end; ++first)
        calls |= add_calls(flow_.steps()[first].station, flow_.supplies() + first, product, level + 1);
      level += calls ? 1 : 0;
    }
    return level;
  }

  Levels& levels_for(std::uint32_t station, std::uint32_t node, std::uint32_t level) {
    if (level > limits::sequences)
      refuse("{}: with it, a part calls or is matched more than {} times, which is the limit",
             place_of(plant_, plant_.stations[station]), limits::sequences);
    return plan_.levels_[node];
  }

  /// These two return whether they use the level.
  bool add_matchings(std::uint32_t station, std::uint32_t node, std::span<const Flow::Need> needs,
                     std::uint32_t product, std::uint32_t level) {
    if (plant_.stations[station].details->match != Match::part) return false;
    const std::size_t known = matches_.size();
    for (const Flow::Need need : needs) {
      for (const std::uint32_t supply : flow_.choices(need)) {
        for (const std::uint32_t source : plan_.origins_[supply]) {
          levels_for(station, node, level).match = level;
          plan_.matched_needs_.insert(need.id);
          plan_.matchings_[source].push_back(
              {plant_.folds.last_position_of(supply), need.count, product, level});
          matches_.push_back({station, node, source, product});
          matched_supplies_.emplace(supply, station);
        }
      }
    }
    return matches_.size() > known;
  }

  bool add_calls(std::uint32_t station, std::uint32_t node, std::uint32_t product, std::uint32_t level) {
    bool is_first_visit = false;
    for (auto [each, end] = sources_of_.equal_range(station); each != end; ++each) {
      const auto [known, is_new] = plan_.call_levels_.emplace(std::pair(each->second, product), level);
      levels_for(station, node, known->second).call = known->second;
      is_first_visit = is_new;
    }
    return is_first_visit;
  }

  CallPlan& plan_;
  const Plant& plant_;
  const Flow& flow_;
  PartGraph graph_;
  std::multimap<std::uint32_t, std::uint32_t> sources_of_;  // by caller
  std::vector<Matched> matches_;
  std::map<std::uint32_t, std::uint32_t> matched_supplies_;  // with a station that matches
};

CallPlan::CallPlan(const Plant& plant, const Flow& flow, const Recipes& recipes) {
  const auto matchers = indices_where(flow.stations(), [&](std::uint32_t each) {
    return plant.stations[each].details->match == Match::part &&
           flow.needs(each).size() > (flow.node(each).from_first_need ? 1U : 0U);
  });
  if (matchers.empty() &&
      std::ranges::count(plant.sources, "", &Source::called_by) == std::ssize(plant.sources))
    return;
  matchings_.resize(plant.sources.size());
  Planner planner(*this, plant, flow);
  planner.refuse_circles();
  planner.check_routes();
  planner.find_origins(recipes);
  planner.find_levels();
  planner.find_calls_before();
  planner.check_matches(matchers);
}

CallPlan::Levels CallPlan::levels_at(std::uint32_t node) const {
  const auto found = levels_.find(node);
  return found == levels_.end() ? Levels() : found->second;
}

std::uint32_t CallPlan::level_of_call(std::uint32_t source, std::uint32_t product) const {
  auto found = call_levels_.find({source, product});
  if (found == call_levels_.end()) found = call_levels_.find({source, none});
  return found == call_levels_.end() ? 0 : found->second;
}

}  // namespace simwarp::line
