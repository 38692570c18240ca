#include "models/line/layout/layout.hpp"

#include <algorithm>

#include "models/line/layout/cut.hpp"

namespace simwarp::line {
namespace {

struct Junctions {
  std::vector<std::uint32_t> of_intake, of_buffer;
};

/// Intakes and buffers that are linked, however indirectly, go to the section of the first of those stations.
Junctions place_junctions(const Flow& flow, const std::vector<std::uint32_t>& section_of) {
  Junctions placed{std::vector(flow.stations(), none), std::vector(flow.supplies(), none)};
  std::vector<std::uint32_t> open;
  for (std::uint32_t first = 0; first < flow.stations(); ++first) {
    if (placed.of_intake[first] != none) continue;
    placed.of_intake[first] = section_of[first];
    open.push_back(first);
    while (!open.empty()) {
      const std::uint32_t station = open.back();
      open.pop_back();
      for (const std::uint32_t supply : flow.inputs(station)) {
        if (std::exchange(placed.of_buffer[supply], section_of[first]) != none) continue;
        for (const Flow::Taker taker : flow.takers(supply)) {
          if (std::exchange(placed.of_intake[taker.station], section_of[first]) == none)
            open.push_back(taker.station);
        }
      }
    }
  }
  return placed;
}

}  // namespace

Homes::Homes(std::uint32_t sections, const std::vector<std::uint32_t>& section_of)
    : addresses_(section_of.size()) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> members;
  std::vector<std::uint32_t> filled(sections);
  for (std::uint32_t piece = 0; piece < section_of.size(); ++piece) {
    const std::uint32_t section = section_of[piece];
    if (section == none) continue;
    addresses_[piece] = {section, filled[section]++};
    members.emplace_back(section, piece);
  }
  members_ = Lists<std::uint32_t>(sections, members);
}

Layout::Layout(const Plant& described, std::uint32_t stations_per_section)
    : plant(described), flow(described), starting_before(flow.stations()), gate(flow.supplies(), none) {
  const std::vector<std::uint32_t> section_of = cut_into_sections(plant, flow, stations_per_section);
  sections = *std::max_element(section_of.begin(), section_of.end()) + 1;
  const Junctions junctions = place_junctions(flow, section_of);
  cells = Homes(sections, section_of);
  intakes = Homes(sections, junctions.of_intake);
  buffers = Homes(sections, junctions.of_buffer);

  // A crew or a stock lives with its last user, and the pallets with the last gate.
  std::vector<std::uint32_t> pool_sections(plant.crews.size() + 1, 0);
  std::vector<std::uint32_t> stock_sections(plant.stocks.size(), 0);
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    const Flow::Node& node = flow.node(station);
    if (node.workers != none) pool_sections[node.workers] = section_of[station];
    if (node.repair_crew != none) pool_sections[node.repair_crew] = section_of[station];
    for (const Flow::StockNeed need : flow.stock_needs(station))
      stock_sections[need.stock] = section_of[station];
    starting_before[station] = starting_products;
    if (flow.carries_products(station) && !flow.delivers(station))
      starting_products += plant.stations[station].start_with;
  }
  for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply) {
    if (!flow.carries_products(supply) || !(flow.is_source(supply) || flow.node(supply).from_raw)) continue;
    gate[supply] = gates++;
    pool_sections.back() = flow.is_source(supply) ? buffers[supply].section : intakes[supply].section;
  }
  if (plant.wip_limit == unlimited) pool_sections.back() = none;
  pools = Homes(sections, pool_sections);
  stocks = Homes(sections, stock_sections);
  if (sections > 1) traffic = expected_traffic();
}

Graph Layout::expected_traffic() const {
  const std::vector<double> rates = expected_rates(plant, flow);
  Graph graph{std::vector<double>(sections), {}};
  const auto link = [&](Address from, Address to, double messages) {
    if (to.section != none && from.section != to.section)
      graph.edges.push_back({from.section, to.section, messages});
  };
  for (std::uint32_t index = 0; index < flow.stations(); ++index) {
    const Station& station = plant.stations[index];
    const Flow::Node& node = flow.node(index);
    const Address cell = cells[index];
    const double rate = rates[index];
    graph.loads[cell.section] += rate;
    link(cell, intakes[index], 2 * rate);
    link(cell, buffers[index], 2 * rate);
    if (node.workers != none) link(cell, pools[node.workers], 3 * rate);
    if (node.repair_crew != none && station.mtbf) {
      link(cell, pools[node.repair_crew], 3 * station.machines * hour / station.mtbf.mean());
    }
    if (node.rework_at != none) link(cell, intakes[node.rework_at], station.details->rework * rate);
    for (const Flow::StockNeed need : flow.stock_needs(index)) link(cell, stocks[need.stock], 2 * rate);
    if (flow.delivers(index)) link(cell, pools[pallet_pool()], rate);
    if (gate[index] != none) link(intakes[index], pools[pallet_pool()], 2 * rate);
  }
  return graph;
}

}  // namespace simwarp::line
