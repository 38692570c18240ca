#include "models/line/layout/flow.hpp"

#include <algorithm>
#include <numeric>

#include "models/line/layout/checks.hpp"
#include "models/line/plant/columns.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

bool names_others(const Station& station) {
  const auto& details = station.details;
  return details->workers.count > 0 || details->repair_crew.count > 0 || !details->shift.empty() ||
         !details->rework_at.empty() || !details->pace.empty();
}

}  // namespace

Flow::Flow(const Plant& plant) : nodes_(plant.stations.size()), node_of_(nodes_.size()) {
  std::iota(node_of_.begin(), node_of_.end(), 0);
  check_values(plant);
  PlantNames names(plant);
  teams_ = Teams(plant, names);
  resolve_steps(plant, names);
  resolve_stations(plant, names);
  resolve_study(plant, names);
  link(plant, names);
  find_order(plant);
  find_products();
  find_picked(plant);
  prepare_paces_and_sequences(plant);
  find_rival_machines(plant);
  share_nodes();
  check_flow(plant, *this);
}

StepRow Flow::row_of(std::uint32_t step) const {
  StepRow row{step, step + 1};
  while (steps_[row.first].described->is_alternative) --row.first;
  while (row.end < steps_.size() && steps_[row.end].described->is_alternative) ++row.end;
  return row;
}

void Flow::prepare_paces_and_sequences(const Plant& plant) {
  const auto is_sequenced = [&](std::uint32_t index) {
    const Node& own = node(index);
    return picks_by_sequence(*plant.stations[index].details) && (own.from_first_need || own.is_routed) &&
           (own.pace == none || paced_[own.pace].front() == index);
  };
  for (const std::uint32_t index : indices_where(stations(), is_sequenced)) nodes_[index].is_sequenced = true;
  // A helper may do the work that others were called for.
  for (std::uint32_t pace = 0; pace < paced_.size(); ++pace) {
    if (!plant.paces[pace].has_helpers) continue;
    for (const std::uint32_t station : paced_[pace]) {
      teams_.put_on_rosters(node(station).workers);
      if (!node(station).is_routed) continue;
      for (const std::uint32_t step : steps_at(station)) teams_.put_on_rosters(steps_[step].workers);
    }
  }
}

void Flow::share_nodes() {
  std::vector<Node> shared;
  for (std::uint32_t station = 0; station < stations(); ++station) {
    if (shared.empty() || shared.back() != nodes_[station]) shared.push_back(nodes_[station]);
    node_of_[station] = static_cast<std::uint32_t>(shared.size() - 1);
  }
  nodes_ = std::move(shared);
}

bool Flow::has_plain_input(std::uint32_t station) const {
  const Node& own = node(station);
  return own.from_first_need && !own.is_picked && !own.gets_rework && !own.has_rival_machines &&
         inputs(station).size() == 1 && needs(station).front().count == 1 &&
         takers(inputs(station).front()).size() == 1;
}

void Flow::find_rival_machines(const Plant& plant) {
  const auto has_rivals = [&](std::uint32_t index) {
    const Station& station = plant.stations[index];
    return station.machines > 1 && (!has_plain_input(index) || can_fail_while_free(station));
  };
  for (const std::uint32_t index : indices_where(stations(), has_rivals))
    nodes_[index].has_rival_machines = true;
}

bool Flow::shares_a_supply(std::uint32_t station) const {
  return std::ranges::any_of(inputs(station), [&](std::uint32_t supply) {
    return takers(supply).front().station != takers(supply).back().station;
  });
}

bool Flow::has_choice(std::uint32_t station) const {
  const Node& own = node(station);
  return own.is_picked || own.gets_rework || own.has_rival_machines ||
         inputs(station).size() > needs(station).size() ||
         std::ranges::any_of(inputs(station),
                             [&](std::uint32_t supply) { return takers(supply).size() > 1; });
}

void Flow::resolve_steps(const Plant& plant, PlantNames& names) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_station;
  for (std::uint32_t product = 0; product < plant.products.size(); ++product) {
    first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
    for (const Step& step : plant.products[product].route) {
      const auto in_column = [&](std::string_view column, const auto& action) {
        return at_place([&] { return fmt::format("{}, {}", place_of(plant, step), column); }, action);
      };
      const std::uint32_t station = in_column("station", [&] { return names.station(step.station); });
      by_station.emplace_back(station, steps_.size());
      steps_.push_back({&step, product, station});
      if (step.workers.count > 0)
        steps_.back().workers = in_column("workers", [&] { return teams_.add(step.workers, names); });
      if (!step.by.empty())
        steps_.back().fleet = in_column("by", [&] { return names.fleets.find(step.by, "a vehicle"); });
      nodes_[station].is_routed = true;
    }
  }
  first_step_.push_back(static_cast<std::uint32_t>(steps_.size()));
  if (!steps_.empty()) steps_at_ = Lists<std::uint32_t>(stations(), by_station);
}

void Flow::resolve_stations(const Plant& plant, PlantNames& names) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_pace;
  for (const std::uint32_t index :
       indices_where(stations(), [&](std::uint32_t each) { return names_others(plant.stations[each]); })) {
    const Station& station = plant.stations[index];
    const auto& details = station.details;
    const auto in_column = [&](std::string_view column, const auto& action) {
      return at_place([&] { return fmt::format("{}, {}", place_of(plant, station), column); }, action);
    };
    Node& node = nodes_[index];
    node.workers = in_column("workers", [&] { return teams_.add(details->workers, names); });
    node.repair_crew = in_column("repair_crew", [&] { return teams_.add(details->repair_crew, names); });
    node.shift = in_column("shift", [&] { return names.shift(details->shift); });
    if (!details->rework_at.empty())
      node.rework_at =
          in_column("rework_at", [&] { return names.supplies.find(details->rework_at, "a station"); });
    if (node.rework_at < stations()) nodes_[node.rework_at].gets_rework = true;
    if (details->pace.empty()) continue;
    node.pace = in_column("pace", [&] { return names.paces.find(details->pace, "a pace"); });
    by_pace.emplace_back(node.pace, index);
  }
  paced_ = Lists<std::uint32_t>(plant.paces.size(), by_pace);
  // A part that is on a paced line passes all its stations, whether or not its route names them.
  for (std::uint32_t pace = 0; pace < paced_.size(); ++pace) {
    const bool is_routed =
        std::ranges::any_of(paced_[pace], [&](auto station) { return node(station).is_routed; });
    for (const std::uint32_t station : paced_[pace]) nodes_[station].is_routed = is_routed;
  }
}

void Flow::resolve_study(const Plant& plant, PlantNames& names) {
  const auto in_table = [&](std::string_view section, const std::string& name, std::string_view key,
                            const auto& action) {
    return at_place([&] { return fmt::format("{}.{}", place_of(plant, section, name), key); }, action);
  };
  for (const Source& source : plant.sources)
    source_shifts_.push_back(
        in_table("sources", source.name, "shift", [&] { return names.shift(source.shift); }));
  for (const Source& source : plant.sources) {
    callers_.push_back(source.called_by.empty() ? none : in_table("sources", source.name, "called_by", [&] {
      return names.station(source.called_by);
    }));
    if (callers_.back() != none) nodes_[callers_.back()].is_caller = true;
  }
  for (const Stock& stock : plant.stocks)
    stock_fleets_.push_back(stock.by.empty() ? none : in_table("stocks", stock.name, "by", [&] {
      return names.fleets.find(stock.by, "a vehicle");
    }));
  for (const Fleet& fleet : plant.fleets)
    fleet_shifts_.push_back(
        in_table("vehicles", fleet.name, "shift", [&] { return names.shift(fleet.shift); }));
  for (const Pace& pace : plant.paces)
    pace_shifts_.push_back(in_table("paces", pace.name, "shift", [&] { return names.shift(pace.shift); }));
  for (const Carrier& carrier : plant.carriers) {
    carrier_loops_.push_back(
        {in_table("carriers", carrier.name, "take", [&] { return names.station(carrier.take); }),
         in_table("carriers", carrier.name, "free", [&] { return names.station(carrier.free); })});
  }
}

// Stations that compete for a supply must all choose in the same way.
void Flow::find_picked(const Plant& plant) {
  std::vector<std::uint32_t> open;
  const auto mark = [&](std::uint32_t station) {
    if (!nodes_[station].is_picked) open.push_back(station);
    nodes_[station].is_picked = true;
  };
  const auto must_pick = [&](std::uint32_t station) {
    const Node& each = node(station);
    return !(each.from_raw || each.from_first_need) || needs_of(plant.stations[station]) == Needs::choice;
  };
  std::ranges::for_each(indices_where(stations(), must_pick), mark);
  for (const CarrierLoop loop : carrier_loops_) {
    mark(loop.take);
    mark(loop.free);
  }
  std::vector<bool> seen(supplies());
  while (!open.empty()) {
    const std::uint32_t station = open.back();
    open.pop_back();
    for (const std::uint32_t supply : inputs(station)) {
      if (seen[supply]) continue;
      seen[supply] = true;
      for (const Taker taker : takers(supply)) mark(taker.station);
    }
  }
}

void Flow::find_takers(std::size_t supplies) {
  std::vector<std::pair<std::uint32_t, Taker>> pairs;
  pairs.reserve(need_count());
  for (std::uint32_t station = 0; station < stations(); ++station) {
    for (const Need need : needs(station)) {
      for (const std::uint32_t supply : choices(need)) pairs.push_back({supply, {station, need.id}});
    }
  }
  takers_ = Lists<Taker>(supplies, pairs);
}

// Depth first, upstream from the delivering stations, and without recursion, since a line may be a million
// deep. The main part is followed first, so that each feeder line ends just before the station that it feeds.
void Flow::find_order(const Plant& plant) {
  order_.reserve(stations());
  std::vector<bool> seen(stations());
  std::vector<std::pair<std::uint32_t, std::uint32_t>>
      path;  // a station, and how many of its inputs are done
  for (std::uint32_t last = 0; last < stations(); ++last) {
    if (seen[last] || !(delivers(last) || node(last).is_routed)) continue;
    seen[last] = true;
    path.emplace_back(last, 0);
    while (!path.empty()) {
      auto& [station, done] = path.back();
      if (done == inputs(station).size()) {
        order_.push_back(station);
        path.pop_back();
      } else if (const std::uint32_t supply = inputs(station)[done++]; !is_source(supply) && !seen[supply]) {
        seen[supply] = true;
        path.emplace_back(supply, 0);
      }
    }
  }
  if (order_.size() == stations()) return;
  std::vector<std::string_view> trapped;
  for (std::uint32_t station = 0; station < stations(); ++station) {
    if (!seen[station]) trapped.emplace_back(plant.stations[station].name);
  }
  refuse(
      "{}, from: the parts of {} go round in a circle and never leave; they must reach a station that nobody "
      "takes from",
      place_of(plant, plant.stations[static_cast<std::size_t>(std::find(seen.begin(), seen.end(), false) -
                                                              seen.begin())]),
      list_of(trapped));
}

void Flow::find_products() {
  carries_products_.assign(supplies(), false);
  std::vector<std::uint32_t> open;
  const auto mark = [&](std::uint32_t supply) {
    if (!carries_products_[supply] && !is_source(supply)) open.push_back(supply);
    carries_products_[supply] = true;
  };
  for (std::uint32_t station = 0; station < stations(); ++station) {
    if (delivers(station)) mark(station);
  }
  while (!open.empty()) {
    const std::uint32_t station = open.back();
    open.pop_back();
    for (const std::uint32_t supply : main_inputs(station)) mark(supply);
  }
  for (std::uint32_t supply = stations(); supply < supplies(); ++supply) {
    if (releases_to_routes(supply)) mark(supply);
  }
}

const Distribution& cycle_for(const Station& station, const std::string& product) {
  for (const ProductCycle& own : station.details->product_cycles) {
    if (own.product == product) return own.cycle;
  }
  for (const ProductCycle& own : station.details->product_cycles) {
    if (own.product.size() == product.size() && lower(own.product) == lower(product)) return own.cycle;
  }
  return station.cycle;
}

ProductSet products_skipping(const Plant& plant, const Station& station) {
  ProductSet skipping;
  if (std::ranges::all_of(station.details->product_cycles,
                          [](const ProductCycle& own) { return own.cycle.law() != nullptr; }))
    return skipping;
  for (std::size_t product = 0; product < plant.products.size(); ++product) {
    const Distribution& cycle = cycle_for(station, plant.products[product].name);
    skipping[product] = !cycle && &cycle != &station.cycle;
  }
  return skipping;
}

const Mix& mix_of(const Plant& plant, std::uint32_t supply) {
  return mix_of_source(plant, supply < plant.stations.size()
                                  ? none
                                  : supply - static_cast<std::uint32_t>(plant.stations.size()));
}

const Mix& mix_of_source(const Plant& plant, std::uint32_t source) {
  return source == none || plant.sources[source].mix.empty() ? plant.mix : plant.sources[source].mix;
}

}  // namespace simwarp::line
