#include "models/line/layout/layout.hpp"

#include <algorithm>
#include <numeric>

#include "models/line/layout/cut.hpp"
#include "models/line/plant/in_pieces.hpp"

namespace simwarp::line {
namespace {

struct Junctions {
  std::vector<std::uint32_t> of_intake, of_buffer;
};

/// Intakes and buffers that are linked, however indirectly, go to the section of the first of those stations.
Junctions place_junctions(const Flow& flow, const std::vector<std::uint32_t>& section_of,
                          const std::vector<std::uint32_t>& choosers) {
  const std::uint32_t first_chooser = choosers.empty() ? none : choosers.front();
  Junctions placed{std::vector(flow.stations(), none), std::vector(flow.supplies(), none)};
  std::vector<std::uint32_t> open;
  for (std::uint32_t first = 0; first < flow.stations(); ++first) {
    if (placed.of_intake[first] != none) continue;
    placed.of_intake[first] = section_of[first];
    open.push_back(first);
    while (!open.empty()) {
      const std::uint32_t station = open.back();
      open.pop_back();
      const auto join = [&](std::uint32_t other) {
        if (std::exchange(placed.of_intake[other], section_of[first]) == none) open.push_back(other);
      };
      for (const std::uint32_t supply : flow.inputs(station)) {
        if (std::exchange(placed.of_buffer[supply], section_of[first]) != none) continue;
        for (const Flow::Taker taker : flow.takers(supply)) join(taker.station);
      }
      if (const std::uint32_t pace = flow.node(station).pace; pace != none) {
        const auto line = flow.paced_stations(pace);
        std::ranges::for_each(station == line.front() ? line : line.first(1), join);
      }
      if (station == first_chooser) std::ranges::for_each(choosers, join);
      if (std::ranges::binary_search(choosers, station)) join(first_chooser);
    }
  }
  return placed;
}

/// Picked stations that take from raw look whether a pallet is free, and so live with the pallets.
std::vector<std::uint32_t> choosers_of_pallets(const Layout& layout) {
  std::vector<std::uint32_t> choosers;
  for (std::uint32_t station = 0; layout.plant.wip_limit != unlimited && station < layout.flow.stations();
       ++station) {
    const Flow::Node& node = layout.flow.node(station);
    if (node.is_picked && node.from_raw && layout.needs_pallet(station)) choosers.push_back(station);
  }
  return choosers;
}

void add_edge(std::vector<Graph::Edge>& edges, Address from, Address to, double messages) {
  if (from.section == none || to.section == none || from.section == to.section) return;
  // Neighbouring stations often call the same crew.
  for (Graph::Edge& recent : edges | std::views::reverse | std::views::take(4)) {
    if (recent.from != from.section || recent.to != to.section) continue;
    recent.traffic += messages;
    return;
  }
  edges.push_back({from.section, to.section, messages});
}

}  // namespace

std::vector<const Shift*> shifts_in_use(const Plant& plant, const Flow& flow, bool has_sources) {
  std::vector<const Shift*> used;
  std::vector<bool> is_listed(plant.shifts.size());
  const auto add = [&](std::size_t shift) {
    if (shift == none || is_listed[shift]) return;
    is_listed[shift] = true;
    used.push_back(&plant.shifts[shift]);
  };
  if (plant.shifts.empty()) return used;
  for (std::uint32_t supply = 0; supply < (has_sources ? flow.supplies() : flow.stations()); ++supply)
    add(flow.is_source(supply) ? flow.shift_of_source(supply) : flow.node(supply).shift);
  for (std::uint32_t pace = 0; pace < plant.paces.size(); ++pace) add(flow.shift_of_pace(pace));
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) {
    for (const Teams::Staffing& each : flow.teams().staffing(crew))
      add(static_cast<std::size_t>(each.shift - plant.shifts.data()));
  }
  return used;
}

Micros period_of_shifts(const Plant& plant, const Flow& flow) {
  constexpr std::int64_t longest = 366 * 24 * 3'600'000'000LL;
  std::int64_t period = 0;
  for (const Shift* shift : shifts_in_use(plant, flow, true)) {
    const auto own = static_cast<std::int64_t>(shift->period());
    if (shift->share_on() == 1 || (period > 0 && period % own == 0)) continue;
    const bool is_near = period > 0 && period / std::gcd(period, own) <= longest / own;
    period = is_near ? std::lcm(period, own) : std::max(period, own);
  }
  return static_cast<Micros>(period);
}

Layout::Layout(const Plant& described, Flow its_flow, std::uint32_t stations_per_section)
    : plant(described),
      flow(std::move(its_flow)),
      recipes(plant, flow),
      orders(plant, flow, recipes),
      period(period_of_shifts(plant, flow)),
      products_may_wait(plant.wip_limit != unlimited && !plant.sources.empty()),
      starting_before(flow.stations()) {
  Cut cut = cut_into_sections(plant, flow, stations_per_section);
  std::vector<std::uint32_t>& section_of = cut.of_station;
  sections = cut.sections;
  Junctions junctions = place_junctions(flow, section_of, choosers_of_pallets(*this));
  for_each_index(flow.stations(), [&](std::uint32_t station) {
    if (flow.node(station).has_rival_machines) section_of[station] = junctions.of_intake[station];
    if (flow.node(station).is_picked) section_of[station] = std::exchange(junctions.of_intake[station], none);
    if (flow.has_plain_input(station)) junctions.of_intake[station] = none;
    if (flow.carries_products(station) && !flow.delivers(station))
      starting_before[station] = static_cast<std::uint32_t>(plant.starting_parts(station));
  });
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    const std::uint32_t own = std::exchange(starting_before[station], starting_products);
    starting_products += own;
  }
  cells = {StationHomes::Of::cells, plant.folds, cut, section_of};
  kits = Homes(sections, junctions.of_intake);
  buffers = {StationHomes::Of::buffers, plant.folds, cut, junctions.of_buffer};

  if (plant.runs_to_last_order()) {
    const std::uint32_t last = flow.order().back();  // it delivers, so most news stays in its section
    ledger = {cells[last].section, 0};
    patience = plant.patience > 0 ? plant.patience : longest_wait_for_a_part(plant, flow, orders);
  }

  std::vector<std::uint32_t> source_sections;
  for (std::uint32_t supply = flow.stations(); supply < flow.supplies(); ++supply)
    source_sections.push_back(flow.releases_to_routes(supply) ? section_of[flow.steps().front().station]
                                                              : buffers[supply].section);
  sources = Homes(sections, source_sections);
  place_resources();
  if (sections > 1) keep_by_section(expected_traffic(cut));
}

void Layout::keep_by_section(Graph traffic) {
  std::vector<std::pair<std::uint32_t, Graph::Neighbourhood::Link>> ends;
  ends.reserve(2 * traffic.edges.size());
  for (const auto& [from, to, messages] : traffic.edges) {
    ends.push_back({static_cast<std::uint32_t>(from), {to, messages}});
    ends.push_back({static_cast<std::uint32_t>(to), {from, messages}});
  }
  loads_ = std::move(traffic.loads);
  links_ = {sections, ends};
}

// A crew or a stock lives with its last user, the pallets with the last gate, and carriers where they are
// taken.
void Layout::place_resources() {
  std::vector<std::uint32_t> pool_sections(plant.crews.size() + 1, 0);
  std::vector<std::uint32_t> stock_sections(plant.stocks.size(), 0);
  const auto use_team = [&](std::uint32_t team, std::uint32_t station) {
    if (team == none) return;
    for (const std::uint32_t crew : flow.teams()[team].crews) pool_sections[crew] = cells[station].section;
  };
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    use_team(flow.node(station).workers, station);
    use_team(flow.node(station).repair_crew, station);
    for (const Flow::StockNeed need : flow.stock_needs(station))
      stock_sections[need.stock] = cells[station].section;
  }
  for (const Flow::RouteStep& step : flow.steps()) use_team(step.workers, step.station);
  for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply) {
    if (!flow.carries_products(supply) || !(flow.is_source(supply) || flow.node(supply).from_raw)) continue;
    gates.push_back(supply);
    pool_sections.back() = flow.is_source(supply)
                               ? sources[supply - flow.stations()].section
                               : (flow.node(supply).is_picked ? cells[supply] : kits[supply]).section;
  }
  if (const auto choosers = choosers_of_pallets(*this); !choosers.empty())
    pool_sections.back() = cells[choosers.front()].section;
  if (plant.wip_limit == unlimited) pool_sections.back() = none;
  for (const Flow::CarrierLoop loop : flow.carrier_loops()) pool_sections.push_back(cells[loop.take].section);

  std::vector<std::uint32_t> roster_sections(plant.crews.size(), none);
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) {
    if (const std::uint32_t roster = flow.teams().roster_of(crew); roster != none)
      roster_sections[roster] = std::exchange(pool_sections[crew], none);
  }
  pools = Homes(sections, pool_sections);
  rosters = Homes(sections, roster_sections);
  stocks = Homes(sections, stock_sections);
}

std::uint32_t Layout::gate_of(std::uint32_t supply) const {
  const auto found = std::ranges::lower_bound(gates, supply);
  return found != gates.end() && *found == supply ? static_cast<std::uint32_t>(found - gates.begin()) : none;
}

Address Layout::home_of_team(std::uint32_t team) const {
  const std::uint32_t crew = flow.teams()[team].crews.front();
  const std::uint32_t roster = flow.teams().roster_of(crew);
  return roster != none ? rosters[roster] : pools[crew];
}

Graph Layout::expected_traffic(const Cut& cut) const {
  const std::vector<double> rates = expected_rates(plant, flow);
  Graph graph{std::vector<double>(sections), {}};
  for (std::uint32_t station = 0; station < flow.stations(); ++station)
    graph.loads[cut.of_station[station]] += rates[station];
  graph.edges = gather<Graph::Edge>(flow.stations(), [&](std::uint32_t index,
                                                         std::vector<Graph::Edge>& edges) {
    const auto link = [&](Address from, Address to, double messages) { add_edge(edges, from, to, messages); };
    const Station& station = plant.stations[index];
    const Flow::Node& node = flow.node(index);
    const Address cell = cells[index];
    const double rate = rates[index];
    const Address intake = intake_of(index, plant.folds.position_of(index));
    link(cell, intake, 2 * rate);
    link(cell, buffers[index], 2 * rate);
    if (node.workers != none) link(cell, home_of_team(node.workers), 3 * rate);
    if (node.repair_crew != none && station.mtbf) {
      link(cell, home_of_team(node.repair_crew), 3 * station.machines * hour / station.mtbf.mean());
    }
    if (node.rework_at != none) link(cell, kits[node.rework_at], station.details->rework * rate);
    for (const Flow::StockNeed need : flow.stock_needs(index)) link(cell, stocks[need.stock], 2 * rate);
    if (flow.delivers(index)) link(cell, pools[pallet_pool()], rate);
    if (gate_of(index) != none) link(intake, pools[pallet_pool()], 2 * rate);
  });
  for (std::size_t number = 0; const Fold& fold : plant.folds.all()) {
    const Flow::Node& node = flow.node(fold.station);
    const double rate = rates[fold.station];
    for (std::uint32_t end = fold.first; const auto [stations, section] : cut.of_fold[number++]) {
      end += stations;
      graph.loads[section] += stations * rate;
      add_edge(graph.edges, {section}, buffers.at(end - 1), 2 * rate);
      if (node.workers != none)
        add_edge(graph.edges, {section}, home_of_team(node.workers), 3 * stations * rate);
      if (node.repair_crew != none)
        add_edge(graph.edges, {section}, home_of_team(node.repair_crew),
                 3 * fold.failures_per_hour * stations / fold.count);
    }
  }
  for (std::uint32_t step = 1; step < flow.steps().size(); ++step) {
    const std::uint32_t before = flow.steps()[step - 1].station;
    if (flow.steps()[step - 1].product != flow.steps()[step].product) continue;
    add_edge(graph.edges, cells[before], cells[flow.steps()[step].station],
             rates[before] / static_cast<double>(flow.steps_at(before).size()));
  }
  return graph;
}

}  // namespace simwarp::line
