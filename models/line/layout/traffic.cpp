#include "models/line/layout/traffic.hpp"

#include <algorithm>

#include "models/line/layout/layout.hpp"
#include "models/line/layout/route_links.hpp"
#include "models/line/plant/in_pieces.hpp"

namespace simwarp::line {
namespace {

using Edges = std::vector<Graph::Edge>;

void add_edge(Edges& edges, Address from, Address to, double messages) {
  if (from.section == none || to.section == none || from.section == to.section) return;
  // Neighbouring stations often call the same crew.
  for (Graph::Edge& recent : edges | std::views::reverse | std::views::take(4)) {
    if (recent.from != from.section || recent.to != to.section) continue;
    recent.traffic += messages;
    return;
  }
  edges.push_back({from.section, to.section, messages});
}

void add_links_of_station(const Layout& layout, std::uint32_t index, double rate, Edges& edges) {
  const Station& station = layout.plant.stations[index];
  const std::uint32_t position = layout.flow.position_of(index);
  const Flow::Node node = layout.flow.node(position);
  const auto link = [&, cell = layout.cells[position]](Address to, double messages) {
    add_edge(edges, cell, to, messages);
  };
  link(layout.buffers[position], 2 * rate);
  if (node.workers != none) link(layout.provider_of_team(node.workers), 3 * rate);
  if (node.repair_crew != none)
    link(layout.provider_of_team(node.repair_crew),
         station.mtbf ? 3 * station.machines * hour / station.mtbf.mean() : 0);
  if (node.rework_at != none) link(layout.cells[node.rework_at], station.details->rework * rate);
  for (const Flow::StockNeed need : layout.flow.stock_needs(position))
    link(layout.providers[layout.stock_provider(need.stock)], 2 * rate);
  const Address pallets = layout.providers[layout.pallet_provider()];
  if (layout.flow.delivers(position)) link(pallets, rate);
  if (layout.gate_of(position) != none) link(pallets, 2 * rate);
}

void add_links_of_folds(const Layout& layout, const Cut& cut, const std::vector<double>& rates,
                        Graph& graph) {
  for (std::size_t number = 0; const Fold& fold : layout.plant.folds.all()) {
    const Flow::Node& node = layout.flow.held.node(fold.station);
    const double rate = rates[fold.station];
    for (std::uint32_t end = fold.first; const auto [stations, section] : cut.of_fold[number++]) {
      end += stations;
      graph.loads[section] += stations * rate;
      add_edge(graph.edges, {section}, layout.buffers[end - 1], 2 * rate);
      if (node.workers != none)
        add_edge(graph.edges, {section}, layout.provider_of_team(node.workers), 3 * stations * rate);
      if (node.repair_crew != none)
        add_edge(graph.edges, {section}, layout.provider_of_team(node.repair_crew),
                 3 * fold.failures_per_hour * stations / fold.count);
    }
  }
}

/// The links of routes that take no time, however rare they are.
void add_instant_links_of_routes(const Layout& layout, const std::vector<double>& rates, Edges& edges) {
  const Recipes& recipes = layout.recipes;
  const WholeFlow& flow = layout.flow;
  const auto end_of_route = [&](std::uint32_t step) {
    return flow.first_step(flow.product_of_step(step) + 1);
  };
  // Each step that may be left out stands for those after it.
  const auto is_inner_optional = [&](std::uint32_t step) {
    return !recipes.of_step(step).is_always_visited && step + 1 < end_of_route(step);
  };
  std::vector<bool> is_reached_at_once(flow.step_count() + 1);
  for (std::uint32_t source = 0; source < layout.plant.sources.size(); ++source) {
    for (const std::uint32_t step : layout.first_steps_of(source)) {
      add_edge(edges, layout.sources[source], recipes.of_step(step).home, 0);
      is_reached_at_once[step] = true;
    }
  }
  for (std::uint32_t step = 0; step < flow.step_count(); ++step) {
    const Recipe& recipe = recipes.of_step(step);
    const bool hands_on_at_once = !recipe.always_travels || flow.node(recipe.station).pace != none;
    if (step + 1 < end_of_route(step) &&
        (hands_on_at_once || (is_reached_at_once[step] && is_inner_optional(step)))) {
      add_edge(edges, recipe.home, recipes.of_step(step + 1).home, 0);
      is_reached_at_once[step + 1] = true;
    }
    if (recipe.rework_step != none)
      add_edge(edges, recipe.home,
               recipes.of_step(flow.first_step(flow.product_of_step(step)) + recipe.rework_step).home, 0);
    const Flow::RouteStep& resolved = flow.held.steps()[step];
    if (resolved.workers != none)
      add_edge(edges, recipe.home, layout.provider_of_team(resolved.workers),
               3 * rates[resolved.station] / static_cast<double>(flow.steps_at(recipe.station).size()));
  }
}

void add_links_of_fleets_and_calls(const Layout& layout, const std::vector<double>& rates, Edges& edges) {
  const Flow& held = layout.flow.held;
  const auto home_of = [&](std::uint32_t fleet) { return layout.providers[layout.fleet_provider(fleet)]; };
  for (std::uint32_t station = 0; !layout.plant.fleets.empty() && station < held.stations(); ++station) {
    for (const auto [stock, count] : held.stock_needs(station)) {
      if (held.fleet_of(stock) != none)
        add_edge(edges, layout.providers[layout.stock_provider(stock)], home_of(held.fleet_of(stock)),
                 2 * rates[station] * count / layout.plant.stocks[stock].bin);
    }
  }
  for (std::uint32_t index = 0; index < held.steps().size(); ++index) {
    const Flow::RouteStep& step = held.steps()[index];
    if (step.fleet == none) continue;
    const double rides = rates[step.station] / static_cast<double>(held.steps_at(step.station).size());
    for (const std::size_t end : {std::size_t{index}, held.row_of(index).end})
      add_edge(edges, layout.recipes.of_step(static_cast<std::uint32_t>(end)).home, home_of(step.fleet),
               rides);
  }
  for (std::uint32_t source = 0; source < layout.plant.sources.size(); ++source) {
    if (const std::uint32_t caller = held.caller_of(source); caller != none)
      add_edge(edges, layout.cells[layout.flow.position_of(caller)], layout.sources[source], rates[caller]);
  }
}

/// Pallets and carriers are freed, the parts of orders made again, and calls and sequences corrected,
/// wherever a part is lost. A vehicle or a choice may send a part to any later step.
bool has_plant_wide_links(const Layout& layout) {
  const Plant& plant = layout.plant;
  const auto scraps = [](const Operation& operation) { return operation.scrap > 0; };
  const bool may_scrap =
      !plant.folds.empty() ||
      std::ranges::any_of(plant.stations, [&](const Station& station) { return scraps(*station.details); }) ||
      std::ranges::any_of(plant.products,
                          [&](const Product& product) { return std::ranges::any_of(product.route, scraps); });
  const auto is_diverted = [](const Flow::RouteStep& step) {
    return step.fleet != none || step.described->is_alternative;
  };
  return plant.wip_limit != unlimited || !plant.carriers.empty() || !layout.calls.empty() ||
         !layout.sequence.empty() || std::ranges::any_of(layout.flow.held.steps(), is_diverted) ||
         (plant.has_orders() && may_scrap);
}

}  // namespace

Traffic::Traffic(const Layout& layout, const Cut& cut) {
  const Flow& held = layout.flow.held;
  const auto cell_of = [&](std::uint32_t index) { return layout.cells[layout.flow.position_of(index)]; };
  const std::vector<double> rates = expected_rates(layout.plant, held);
  Graph graph{std::vector<double>(layout.sections), {}};
  for (std::uint32_t station = 0; station < held.stations(); ++station)
    graph.loads[cell_of(station).section] += rates[station];
  graph.edges = gather<Graph::Edge>(held.stations(), [&](std::uint32_t index, Edges& edges) {
    add_links_of_station(layout, index, rates[index], edges);
  });
  add_links_of_folds(layout, cut, rates, graph);
  add_instant_links_of_routes(layout, rates, graph.edges);
  add_links_of_fleets_and_calls(layout, rates, graph.edges);

  is_secluded_.assign(layout.sections, !has_plant_wide_links(layout));
  for (const Graph::Edge& edge : graph.edges) is_secluded_[edge.from] = is_secluded_[edge.to] = false;

  for (const RouteLink& move : moves_on_routes(layout.plant, held, rates))
    add_edge(graph.edges, cell_of(move.from), cell_of(move.to), move.traffic);
  std::vector<std::pair<std::uint32_t, Graph::Neighbourhood::Link>> ends;
  ends.reserve(2 * graph.edges.size());
  for (const auto& [from, to, messages] : graph.edges) {
    if (messages == 0) continue;
    ends.push_back({static_cast<std::uint32_t>(from), {to, messages}});
    ends.push_back({static_cast<std::uint32_t>(to), {from, messages}});
  }
  loads_ = std::move(graph.loads);
  links_ = {layout.sections, ends};
}

}  // namespace simwarp::line
