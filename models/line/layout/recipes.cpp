#include "models/line/layout/recipes.hpp"

#include <algorithm>
#include <set>

#include "models/line/layout/product_reach.hpp"
#include "models/line/layout/route_links.hpp"
#include "models/line/plant/columns.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// The first station that takes the parts of a supply as its main ones, or `none`.
std::uint32_t main_taker(const Flow& flow, std::uint32_t supply) {
  for (const Flow::Taker taker : flow.takers(supply)) {
    if (flow.takes_as_main(taker)) return taker.station;
  }
  return none;
}

double mean_of(const Law* law) { return law != nullptr ? law->mean * law->factor : 0; }

void note_extras(Recipe& recipe) {
  recipe.has_extras = recipe.setup != nullptr || recipe.matrix != none || recipe.attend != nullptr ||
                      recipe.rework > 0 || recipe.scrap > 0 || !recipe.stock_needs.empty() ||
                      recipe.first_need < recipe.end_need;
}

void check_size(const Recipe& recipe, std::uint32_t station, const Plant& plant, const Flow& flow) {
  for (std::size_t loop = 0; loop < plant.carriers.size(); ++loop) {
    const Carrier& carrier = plant.carriers[loop];
    if (flow.carrier_loops()[loop].take == station && recipe.batch.most > carrier.count)
      refuse("batch is {}, and each part needs one of only {} carriers {}", recipe.batch.most, carrier.count,
             quote(carrier.name));
  }
  if (std::int64_t{recipe.batch.most} * recipe.makes > limits::batch)
    refuse("batch times makes is over {}, which is the limit", limits::batch);
}

}  // namespace

std::uint32_t step_named(const Product& product, std::string_view name, std::size_t latest) {
  const std::string wanted = lower(name);
  const std::vector<Step>& route = product.route;
  const auto is_called = [&](const Step& step) {
    return !step.is_alternative && step.name.size() == wanted.size() && lower(step.name) == wanted;
  };
  auto place = static_cast<std::size_t>(std::ranges::find_if(route, is_called) - route.begin());
  if (place < route.size() && std::ranges::count_if(route, is_called) > 1)
    refuse("{} has several steps called {}; give each its own name", quote(product.name), quote(name));
  std::size_t back = std::min(latest + 1, route.size());
  for (std::size_t number = product.number_of(back - 1); place == route.size() && back-- > 0;) {
    if (std::to_string(number) == wanted || lower(route[back].station) == wanted)
      place = product.row_at(back).first;
    if (!route[back].is_alternative) --number;
  }
  if (place == route.size()) {
    refuse("{} is no step of {}{}; write a step's name, its number or its station", quote(name),
           quote(product.name), latest < route.size() ? " up to this one" : "");
  }
  return static_cast<std::uint32_t>(place);
}

Recipes::Recipes(const Plant& plant, const Flow& flow) : plant_(plant), flow_(flow), changeovers_(plant) {
  for (const Flow::RouteStep& step : flow.steps()) changeovers_.state_for(*step.described, step.product);
  if (std::ranges::any_of(plant.sources, [](const Source& source) { return source.book != nullptr; }))
    find_yields();
  for (std::uint32_t index = 0; index < flow.steps().size(); ++index)
    at_place([&] { return place_of(plant, *flow.steps()[index].described); }, [&] { add_step(index); });
  for (std::uint32_t product = 0; product < plant.products.size(); ++product) sum_up_route(product);
  find_dispatched_steps();

  std::optional<ProductReach> reach;
  const auto needs_look = [&](std::uint32_t index) {
    const Station& station = plant.stations[index];
    return flow.node(index).is_routed || flow.node(index).is_picked || !station.cycle ||
           station.details->setup_matrix;
  };
  for (const std::uint32_t index : indices_where(flow.stations(), needs_look)) {
    const Station& station = plant.stations[index];
    const Flow::Node& node = flow.node(index);
    at_place([&] { return place_of(plant, station); },
             [&] {
               if (node.is_routed) return check_matrices(index);
               if (node.is_picked) add_station(index);
               if (station.cycle && !station.details->setup_matrix) return;
               if (!reach) reach.emplace(plant, flow);
               check_products(index, reach->at(index));
             });
  }
}

Recipe Recipes::recipe_at(std::uint32_t station, const Operation& operation, const Keep& keep) const {
  const Flow::Node& node = flow_.node(station);
  const std::uint32_t queue = node.pace != none ? flow_.paced_stations(node.pace).front() : station;
  return {.station = plant_.folds.position_of(station),
          .workers = node.workers,
          .batch = operation.batch,
          .makes = operation.makes,
          .has_few_places = plant_.stations[queue].details->buffer_before != unlimited,
          .leaves_plant = flow_.delivers(station),
          .setup = keep(operation.setup),
          .attend = keep(operation.attend),
          .rework = operation.rework,
          .scrap = operation.scrap,
          .queue = plant_.folds.position_of(queue),
          .batch_wait = operation.batch_wait};
}

Recipe Recipes::off_the_routes(std::uint32_t index, const Station& station, const Keep& keep) const {
  Recipe recipe = recipe_at(index, *station.details, keep);
  recipe.stock_needs = flow_.stock_needs(index);
  recipe.end_need = static_cast<std::uint32_t>(flow_.needs(index).size());
  if (const std::uint32_t back = flow_.node(index).rework_at; back != none)
    recipe.rework_at = plant_.folds.position_of(back);
  recipe.yield = recipe.makes * yield_from(index);
  recipe.has_extras = true;
  return recipe;
}

Recipe Recipes::of_station(std::uint32_t position, const Station& station, const Keep& keep) const {
  const std::uint32_t index = plant_.folds.station_at(position);
  if (flow_.node(index).is_picked) return picked_.at(index);
  Recipe recipe = off_the_routes(index, station, keep);
  recipe.station = recipe.queue = position;
  return recipe;
}

void Recipes::find_homes(const std::function<Address(std::uint32_t)>& home_of) {
  for (Recipe& recipe : steps_) recipe.home = home_of(recipe.queue);
}

void Recipes::add_step(std::uint32_t index) {
  const Flow::RouteStep& resolved = flow_.steps()[index];
  const Step& step = *resolved.described;
  const Station& station = plant_.stations[resolved.station];
  const Product& product = plant_.products[resolved.product];
  const Operation operation = operation_of(step, station);
  Recipe& recipe =
      steps_.emplace_back(recipe_at(resolved.station, operation, std::bind_front(&Recipes::keep, this)));
  recipe.matrix = changeovers_.add(operation.setup_matrix);
  recipe.step = index;
  const auto siblings = flow_.steps_at(resolved.station);
  recipe.place = static_cast<std::uint32_t>(std::ranges::lower_bound(siblings, index) - siblings.begin());
  recipe.first_need = resolved.first_need;
  recipe.end_need = resolved.end_need;
  recipe.stock_needs = flow_.stock_needs(resolved.station)
                           .subspan(resolved.first_stock, resolved.end_stock - resolved.first_stock);
  if (step.workers.count > 0) recipe.workers = resolved.workers;
  recipe.travel =
      keep(step.travel || station.details->travel == 0 ? step.travel
                                                       : Distribution::fixed(station.details->travel));
  recipe.fleet = resolved.fleet;
  if (recipe.fleet != none) recipe.travel = nullptr;
  recipe.is_alternative = step.is_alternative;
  recipe.always_travels = always_takes_time(recipe.travel);
  recipe.setup_state = changeovers_.state_for(step, resolved.product);
  recipe.cycle = step.cycle.law();
  recipe.visit = step.visit;
  recipe.is_always_visited = step.visit == 1;
  note_extras(recipe);

  const Distribution& cycle = step.cycle ? step.cycle : cycle_for(station, product.name);
  if (!cycle)
    refuse("cycle is empty, here and at the station {}; write a time such as 50s", quote(station.name));
  recipe.mean_cycle = means_.emplace_back(1, cycle.mean());
  check_size(recipe, resolved.station, plant_, flow_);
  if (flow_.node(resolved.station).pace != none && (recipe.batch.most > 1 || recipe.makes > 1))
    refuse("{} is paced and has one place, so batch and makes must be 1", quote(station.name));
  const std::string& back_to = step.rework_at.empty() ? station.details->rework_at : step.rework_at;
  if (back_to.empty() || (step.rework_at.empty() && recipe.rework == 0)) return;
  recipe.rework_step =
      at_place([] { return "rework_at"; },
               [&] { return step_named(product, back_to, index - flow_.first_step(resolved.product)); });
}

void Recipes::sum_up_route(std::uint32_t product) {
  if (plant_.products[product].route.empty()) return;
  double work = 0;
  double yield = yield_from(flow_.route_end(product));
  for (std::size_t end = flow_.first_step(product + 1); end > flow_.first_step(product);) {
    const StepRow row = flow_.row_of(static_cast<std::uint32_t>(end - 1));
    double of_row = 0;
    for (Recipe& recipe : std::span(steps_).subspan(row.first, row.size())) {
      const double own = recipe.visit * (recipe.mean_cycle[0] + mean_of(recipe.travel));
      of_row += own;
      recipe.work_left = means_.emplace_back(1, work + own);
      recipe.yield = yield * (recipe.visit == 1 ? recipe.makes : 1);
    }
    work += of_row / static_cast<double>(row.size());
    yield = steps_[row.first].yield;
    end = row.first;
  }
  if (whole(work) == 0 && std::ranges::any_of(plant_.sources, &Source::is_endless)) {
    refuse("{}: the route of {} takes no time, so time would never pass; write a time above 0",
           plant_.route_file, quote(plant_.products[product].name));
  }
}

void Recipes::find_dispatched_steps() {
  std::set<std::uint32_t> chosen_among;
  for (std::uint32_t index = 0; index < steps_.size(); ++index) {
    if (!steps_[index].is_alternative) continue;
    const std::size_t first = flow_.row_of(index).first;
    steps_[first].has_few_places = steps_[first].has_few_places || steps_[index].has_few_places;
    chosen_among.insert({flow_.steps()[first].station, flow_.steps()[index].station});
  }
  for (const std::uint32_t station : chosen_among) {
    for (const std::uint32_t step : flow_.steps_at(station)) steps_[step].is_dispatched = true;
  }
}

void Recipes::add_station(std::uint32_t index) {
  const Station& station = plant_.stations[index];
  Recipe& recipe = picked_[index] = off_the_routes(index, station, std::bind_front(&Recipes::keep, this));
  recipe.matrix = changeovers_.add(station.details->setup_matrix);
  check_size(recipe, index, plant_, flow_);
  if (flow_.node(index).from_raw && recipe.batch.most > 1 && products_skipping(plant_, station).any())
    refuse(
        "a product skips this batch station, so it needs a buffer before it; take from a source or a "
        "station");
  const bool goes_by_slack = std::ranges::count(station.details->pick, Pick::By::least_slack, &Pick::by) > 0;
  if (plant_.products.empty() || (!goes_by_slack && station.details->product_cycles.empty())) {
    recipe.mean_cycle = recipe.work_left = means_.emplace_back(1, station.cycle.mean());
    return;
  }
  std::vector<double>& cycles = means_.emplace_back();
  std::vector<double>& work = means_.emplace_back();
  for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
    cycles.push_back(cycle_for(station, plant_.products[product].name).mean());
    work.push_back(goes_by_slack ? work_from(index, product) : 0);
  }
  recipe.mean_cycle = cycles;
  recipe.work_left = work;
}

double Recipes::work_from(std::uint32_t station, std::uint32_t product) const {
  double work = 0;
  std::set<std::uint32_t> passed;
  for (; station != none && passed.insert(station).second; station = main_taker(flow_, station)) {
    if (plant_.folds.after(station) != nullptr) refuse("least_slack needs the times of all stations");
    work += cycle_for(plant_.stations[station], plant_.products[product].name).mean();
    work += flow_.delivers(station) ? 0 : plant_.stations[station].details->travel;
  }
  return work;
}

void Recipes::find_yields() {
  yields_.assign(flow_.supplies(), 1);
  const auto find = [&](std::uint32_t supply) {
    const std::uint32_t next = main_taker(flow_, supply);
    if (next != none)
      yields_[supply] =
          yields_[next] * plant_.stations[next].details->makes / flow_.needs(next).front().count;
  };
  std::ranges::for_each(flow_.order().rbegin(), flow_.order().rend(), find);
  for (std::uint32_t supply = flow_.stations(); supply < flow_.supplies(); ++supply) find(supply);
}

void Recipes::check_products(std::uint32_t index, const ProductSet& products) const {
  const Station& station = plant_.stations[index];
  const ProductSet worked = products & ~products_skipping(plant_, station);
  for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
    if (!worked[product]) continue;
    const std::string& name = plant_.products[product].name;
    if (!cycle_for(station, name)) refuse("there is no time for product {}; fill in cycle", quote(name));
    if (!station.details->setup_matrix) continue;
    changeovers_.require_row(picked_.at(index).matrix, product);
    changeovers_.require_column(picked_.at(index).matrix, product);
  }
}

void Recipes::check_matrices(std::uint32_t station) const {
  std::set<std::uint32_t> states;
  std::set<std::uint32_t> matrices;
  for (const std::uint32_t index : flow_.steps_at(station)) {
    const Recipe& recipe = steps_[index];
    if (recipe.setup_state == none) continue;
    states.insert(recipe.setup_state);
    if (recipe.matrix == none) continue;
    matrices.insert(recipe.matrix);
    changeovers_.require_column(recipe.matrix, recipe.setup_state);
  }
  for (const std::uint32_t matrix : matrices) {
    for (const std::uint32_t state : states) changeovers_.require_row(matrix, state);
  }
}

}  // namespace simwarp::line
