// Resolves `from` and `with` into a Flow's needs.
#include <algorithm>

#include "models/line/layout/flow.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

class Flow::Linker {
 public:
  Linker(Flow& flow, const Plant& plant, PlantNames& names)
      : flow_(flow),
        plant_(plant),
        names_(names),
        first_stock_(plant.stations.size() + plant.sources.size()),
        only_supply_(flow.stations()) {
    if (plant.has_routes()) find_feeder_lines();
    for_each_index(flow.stations(),
                   [this](std::uint32_t station) { only_supply_[station] = only_supply_of(station); });
  }

  void link_all() {
    flow_.needs_ = {};
    flow_.stock_needs_ = {};
    flow_.choices_ = {};
    for (std::uint32_t station = 0; station < flow_.stations(); ++station) link_station(station);
    flow_.find_takers(first_stock_);
  }

  /// Notes the stations that products skip, so that linking again reaches past them. False if there are none.
  bool find_bypasses() {
    const auto is_skipped = [&](std::uint32_t station) {
      return products_skipping(plant_, plant_.stations[station]).any();
    };
    for (const std::uint32_t station : indices_where(flow_.stations(), is_skipped)) {
      const ProductSet skipping = products_skipping(plant_, plant_.stations[station]);
      const auto inputs = flow_.main_inputs(station);
      if (inputs.empty() || flow_.node(station).pace != none) continue;
      bypasses_[station] = {skipping, {inputs.begin(), inputs.end()}};
    }
    for (const auto& [station, bypass] : bypasses_) {
      if (!flow_.delivers(station)) continue;
      for (const auto& [supply, products] : reach(bypass.inputs, bypass.skipping))
        flow_.products_leaving_[supply] |= products;
    }
    return !bypasses_.empty();
  }

 private:
  struct Bypass {
    ProductSet skipping;
    std::vector<std::uint32_t> inputs;
  };
  using Reach = std::vector<std::pair<std::uint32_t, ProductSet>>;

  /// Beside routes, a row with no `from` works only if it leads to a `with` or `from`, or follows one that
  /// works.
  void find_feeder_lines() {
    works_.resize(flow_.stations());
    const auto note = [&](const std::vector<Term>& terms) {
      for (const Term& term : terms) {
        for (const std::string& name : term.names) {
          if (const std::uint32_t found = names_.supplies.look_up(name); found < flow_.stations())
            works_[found] = true;
        }
      }
    };
    for (const RouteStep& step : flow_.steps_) note(step.described->with);
    for (const Station& station : plant_.stations) note(station.details->from);
    const auto follows_row_above = [&](std::uint32_t station) {
      return !flow_.node(station).is_routed && !flow_.node(station - 1).is_routed &&
             plant_.stations[station].details->from.empty();
    };
    for (std::uint32_t station = flow_.stations() - 1; station > 0; --station) {
      if (works_[station] && follows_row_above(station)) works_[station - 1] = true;
    }
    for (std::uint32_t station = 1; station < flow_.stations(); ++station) {
      if (follows_row_above(station) &&
          (works_[station - 1] || !plant_.stations[station - 1].details->from.empty()))
        works_[station] = true;
    }
  }

  /// Where the station takes single parts from one supply and nothing else, as most do; otherwise `none`.
  std::uint32_t only_supply_of(std::uint32_t station) const {
    const std::vector<Term>& from = plant_.stations[station].details->from;
    if (plant_.has_routes()) return none;
    if (from.empty()) return station > 0 ? station - 1 : none;
    if (from.size() > 1 || from[0].count != 1 || from[0].names.size() != 1) return none;
    const std::uint32_t found = names_.supplies.look_up_exactly(from[0].names[0]);
    return found < first_stock_ ? found : none;
  }

  void link_station(std::uint32_t station) {
    flow_.needs_.add_list();
    if (!plant_.stocks.empty()) flow_.stock_needs_.add_list();
    const Station& described = plant_.stations[station];
    if (only_supply_[station] != none && bypasses_.empty()) {
      flow_.nodes_[station].from_first_need = true;
      return add_need(1, {&only_supply_[station], 1}, station);
    }
    at_place([&] { return place_of(plant_, described) + ", from"; },
             [&] { link_from(station, described.details->from); });
    if (!flow_.node(station).is_routed) return;
    for (const std::uint32_t index : flow_.steps_at(station)) {
      RouteStep& step = flow_.steps_[index];
      step.first_need = static_cast<std::uint32_t>(flow_.needs(station).size());
      step.first_stock = static_cast<std::uint32_t>(flow_.stock_needs(station).size());
      for (const Term& term : step.described->with)
        at_place([&] { return place_of(plant_, *step.described) + ", with"; }, [&] { add_term(term, none); });
      step.end_need = static_cast<std::uint32_t>(flow_.needs(station).size());
      step.end_stock = static_cast<std::uint32_t>(flow_.stock_needs(station).size());
    }
  }

  void link_from(std::uint32_t station, const std::vector<Term>& from) {
    Node& node = flow_.nodes_[station];
    if (is_none(from)) return;
    if (node.is_routed) {
      if (!from.empty())
        refuse(
            "the station is on a route, which brings its parts; write what else a step takes in its column "
            "`with`");
    } else if (!from.empty()) {
      // If a stock comes first, the main part is new, as it is from raw.
      node.from_first_need = add_term(from.front(), station);
      node.from_raw = !node.from_first_need;
      for (const Term& term : std::span(from).subspan(1)) add_term(term, none);
    } else if (works_.empty() || works_[station]) {
      const std::uint32_t row_above = station - 1;
      node.from_raw = station == 0 || flow_.node(row_above).is_routed;
      node.from_first_need = !node.from_raw;
      if (node.from_first_need) add_need(1, {&row_above, 1}, station);
    }
  }

  bool is_none(const std::vector<Term>& from) {
    return from.size() == 1 && from[0].names.size() == 1 && lower(from[0].names[0]) == "none" &&
           names_.supplies.look_up(from[0].names[0]) == none;
  }

  /// False if it names raw or a stock. `main_of` is the station whose main part it brings, or `none`.
  bool add_term(const Term& term, std::uint32_t main_of) {
    std::vector<std::uint32_t> supplies;
    for (const std::string& name : term.names) {
      const std::uint32_t found =
          is_raw(name) ? none : names_.supplies.find(name, "a station, source or stock");
      if (found < first_stock_) {
        supplies.push_back(found);
      } else if (term.names.size() > 1) {
        refuse("{} cannot be one of a choice; '|' chooses among stations and sources", quote(name));
      } else if (found != none) {
        flow_.stock_needs_.add_to_last({static_cast<std::uint32_t>(found - first_stock_), term.count});
      }
    }
    if (!supplies.empty()) add_need(term.count, supplies, main_of);
    return !supplies.empty();
  }

  void add_need(std::uint32_t count, std::span<const std::uint32_t> supplies, std::uint32_t main_of) {
    const std::uint32_t need = flow_.choices_.size();
    flow_.needs_.add_to_last({count, need});
    flow_.choices_.add_list();
    const auto add_choice = [&](std::uint32_t supply) { flow_.choices_.add_to_last(supply); };
    if (bypasses_.empty()) {
      std::ranges::for_each(supplies, add_choice);
      return;
    }
    const auto own = bypasses_.find(main_of);
    for (const auto& [supply, products] :
         reach(supplies, ~(own != bypasses_.end() ? own->second.skipping : ProductSet()))) {
      add_choice(supply);
      if (!products.all()) flow_.products_taken_[{need, supply}] = products;
    }
  }

  /// The supplies, and those before them in which some of `products` wait because they skip a station.
  Reach reach(std::span<const std::uint32_t> supplies, const ProductSet& products) const {
    Reach found;
    Reach open;
    for (const std::uint32_t supply : supplies) open.emplace_back(supply, products);
    for (std::size_t next = 0; next < open.size(); ++next) {
      const auto [supply, wanted] = open[next];
      auto known = std::ranges::find(found, supply, &Reach::value_type::first);
      if (known == found.end()) known = found.insert(known, {supply, {}});
      if (found.size() > limits::supplies)
        refuse("with the stations that are skipped it has over {} supplies, which is the limit",
               limits::supplies);
      const ProductSet fresh = wanted & ~known->second;
      known->second |= fresh;
      const auto bypass = bypasses_.find(supply);
      if (bypass == bypasses_.end() || (fresh & bypass->second.skipping).none()) continue;
      for (const std::uint32_t input : bypass->second.inputs)
        open.emplace_back(input, fresh & bypass->second.skipping);
    }
    return found;
  }

  Flow& flow_;
  const Plant& plant_;
  PlantNames& names_;
  std::size_t first_stock_;
  std::vector<std::uint32_t> only_supply_;
  std::vector<bool> works_;  // empty without routes
  std::map<std::uint32_t, Bypass> bypasses_;
};

void Flow::link(const Plant& plant, PlantNames& names) {
  Linker linker(*this, plant, names);
  linker.link_all();
  if (linker.find_bypasses()) linker.link_all();
}

const ProductSet* Flow::products_taken(Need need, std::uint32_t supply) const {
  const auto found = products_taken_.find({need.id, supply});
  return found == products_taken_.end() ? nullptr : &found->second;
}

const ProductSet* Flow::products_leaving(std::uint32_t supply) const {
  const auto found = products_leaving_.find(supply);
  return found == products_leaving_.end() ? nullptr : &found->second;
}

}  // namespace simwarp::line
