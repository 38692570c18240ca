#include "models/line/layout/layout.hpp"

#include <algorithm>

#include "models/line/layout/cut.hpp"
#include "models/line/plant/in_pieces.hpp"

namespace simwarp::line {
namespace {

struct Junctions {
  std::vector<std::uint32_t> of_station, of_buffer;
};

/// Visits the stations next to it in the choices that it is in.
template <class Visit>
void for_each_alternative(const Flow& flow, std::uint32_t station, const Visit& visit) {
  for (const std::uint32_t step : flow.steps_at(station)) {
    if (flow.steps()[step].described->is_alternative) visit(flow.steps()[step - 1].station);
    if (step + 1 < flow.steps().size() && flow.steps()[step + 1].described->is_alternative)
      visit(flow.steps()[step + 1].station);
  }
}

/// Stations and buffers that are linked, however indirectly, go to the section of the first of those
/// stations.
Junctions place_junctions(const Flow& flow, const std::vector<std::uint32_t>& section_of,
                          const std::vector<std::uint32_t>& choosers) {
  const std::uint32_t first_chooser = choosers.empty() ? none : choosers.front();
  Junctions placed{std::vector(flow.stations(), none), std::vector(flow.supplies(), none)};
  std::vector<std::uint32_t> open;
  for (std::uint32_t first = 0; first < flow.stations(); ++first) {
    if (placed.of_station[first] != none) continue;
    placed.of_station[first] = section_of[first];
    open.push_back(first);
    while (!open.empty()) {
      const std::uint32_t station = open.back();
      open.pop_back();
      const auto join = [&](std::uint32_t other) {
        if (std::exchange(placed.of_station[other], section_of[first]) == none) open.push_back(other);
      };
      for (const std::uint32_t supply : flow.inputs(station)) {
        if (std::exchange(placed.of_buffer[supply], section_of[first]) != none) continue;
        for (const Flow::Taker taker : flow.takers(supply)) join(taker.station);
      }
      if (const std::uint32_t pace = flow.node(station).pace; pace != none) {
        const auto line = flow.paced_stations(pace);
        std::ranges::for_each(station == line.front() ? line : line.first(1), join);
      }
      if (flow.node(station).is_routed) for_each_alternative(flow, station, join);
      if (station == first_chooser) std::ranges::for_each(choosers, join);
      if (std::ranges::binary_search(choosers, station)) join(first_chooser);
    }
  }
  return placed;
}

/// Stations that take from raw only if a pallet is free must see the pallets, and so live with them.
std::vector<std::uint32_t> choosers_of_pallets(const Plant& plant, const Flow& flow) {
  if (plant.wip_limit == unlimited) return {};
  return indices_where(flow.stations(), [&](std::uint32_t station) {
    const Flow::Node& node = flow.node(station);
    return node.from_raw && flow.carries_products(station) &&
           (node.pace != none || plant.stations[station].details->batch.most > 1);
  });
}

std::uint32_t provider_for(const Teams& teams, std::uint32_t team) {
  const std::uint32_t crew = teams[team].crews.front();
  return teams.roster_of(crew) != none ? teams.roster_of(crew) : crew;
}

}  // namespace

Layout::Layout(const Plant& described, Flow its_flow, std::uint32_t stations_per_section)
    : plant(described),
      held_(std::move(its_flow)),
      flow(plant, held_),
      recipes(plant, held_),
      orders(plant, held_, recipes),
      sequence(plant, held_),
      calls(plant, held_, recipes),
      walks(plan_walks(plant, held_)),
      transport(plant, held_),
      period(period_of_shifts(plant, held_)),
      products_may_wait(plant.wip_limit != unlimited && !plant.sources.empty()) {
  const Cut cut = cut_into_sections(plant, held_, stations_per_section);
  sections = cut.sections;
  const Junctions junctions = place_junctions(held_, cut.of_station, choosers_of_pallets(plant, held_));
  cells = {Homes::Of::cells, plant.folds, cut, junctions.of_station};
  buffers = {Homes::Of::buffers, plant.folds, cut, junctions.of_buffer};
  recipes.find_homes([this](std::uint32_t station) { return cells[station]; });
  number_starting_parts();
  place_sources();
  place_providers();
  if (plant.runs_to_last_order()) {
    const std::uint32_t last = held_.order().back();  // it delivers, so most news stays in its section
    ledger = {junctions.of_station[last], 0};
    patience = plant.patience > 0 ? plant.patience : longest_wait_for_a_part(plant, held_, orders);
  }
  if (sections > 1) traffic = Traffic(*this, cut);
}

void Layout::number_starting_parts() {
  starting_before_.reserve(held_.stations());
  for (std::uint32_t station = 0; station < held_.stations(); ++station) {
    starting_before_.push_back(starting_products);
    if (held_.carries_products(station) && !held_.delivers(station))
      starting_products += static_cast<std::uint32_t>(plant.starting_parts(station));
  }
}

std::vector<std::uint32_t> Layout::first_steps_of(std::uint32_t source) const {
  const std::uint32_t supply = held_.stations() + source;
  std::vector<std::uint32_t> steps;
  if (!held_.releases_to_routes(supply)) return steps;
  for (const std::uint32_t index : orders.by_release(source)) {
    const PlannedOrder& order = orders.all()[index];
    steps.push_back(held_.first_step(order.described->product) + order.first_step);
  }
  for (std::uint32_t product = 0; held_.caller_of(source) != none && product < plant.products.size();
       ++product) {
    if (!plant.products[product].route.empty()) steps.push_back(held_.first_step(product));
  }
  if (!plant.sources[source].book && held_.caller_of(source) == none) {
    for (const std::uint32_t product : mix_of(plant, supply).products())
      steps.push_back(held_.first_step(product));
  }
  if (steps.empty()) steps.push_back(0);
  std::ranges::sort(steps);
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  return steps;
}

void Layout::place_sources() {
  std::vector<std::uint32_t> section_of;
  for (std::uint32_t source = 0; source < plant.sources.size(); ++source) {
    const std::vector<std::uint32_t> steps = first_steps_of(source);
    section_of.push_back(
        (steps.empty() ? buffers[flow.stations() + source] : recipes.of_step(steps.front()).home).section);
  }
  sources = Homes(sections, section_of);
}

// A crew, a stock or a fleet lives with its last user, the pallets with the last gate, and carriers where
// they are taken.
void Layout::place_providers() {
  std::vector<std::uint32_t> section_of(fleet_provider(plant.fleets.size()), 0);
  const auto section_at = [&](std::uint32_t index) { return cells[flow.position_of(index)].section; };
  const auto use_team = [&](std::uint32_t team, std::uint32_t station) {
    if (team == none) return;
    section_of[provider_for(flow.teams(), team)] = section_at(station);
  };
  const auto use_fleet = [&](std::uint32_t fleet, std::uint32_t station) {
    if (fleet != none) section_of[fleet_provider(fleet)] = section_at(station);
  };
  for (std::uint32_t station = 0; station < held_.stations(); ++station) {
    use_team(held_.node(station).workers, station);
    use_team(held_.node(station).repair_crew, station);
    for (const Flow::StockNeed need : held_.stock_needs(station)) {
      section_of[stock_provider(need.stock)] = section_at(station);
      use_fleet(held_.fleet_of(need.stock), station);
    }
  }
  for (const Flow::RouteStep& step : held_.steps()) {
    use_team(step.workers, step.station);
    use_fleet(step.fleet, step.station);
  }
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) {
    if (const std::uint32_t roster = flow.teams().roster_of(crew); roster != none && roster != crew)
      section_of[crew] = none;
  }

  std::uint32_t& of_pallets = section_of[pallet_provider()];
  for (std::uint32_t supply = 0; supply < held_.supplies(); ++supply) {
    if (!held_.carries_products(supply) || !(held_.is_source(supply) || held_.node(supply).from_raw))
      continue;
    gates.push_back(flow.position_of(supply));
    of_pallets = held_.is_source(supply) ? sources[supply - held_.stations()].section : section_at(supply);
  }
  if (const auto choosers = choosers_of_pallets(plant, held_); !choosers.empty())
    of_pallets = section_at(choosers.front());
  if (plant.wip_limit == unlimited) of_pallets = none;
  for (std::uint32_t carrier = 0; carrier < plant.carriers.size(); ++carrier)
    section_of[carrier_provider(carrier)] = cells[flow.carrier_loop(carrier).take].section;
  providers = Homes(sections, section_of);
}

std::uint32_t Layout::gate_of(std::uint32_t supply) const {
  const auto found = std::ranges::lower_bound(gates, supply);
  return found != gates.end() && *found == supply ? static_cast<std::uint32_t>(found - gates.begin()) : none;
}

Address Layout::provider_of_team(std::uint32_t team) const {
  return providers[provider_for(flow.teams(), team)];
}

}  // namespace simwarp::line
