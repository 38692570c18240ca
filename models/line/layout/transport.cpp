#include "models/line/layout/transport.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

using Rides = std::set<std::pair<std::uint32_t, std::uint32_t>>;  // from and to, as held stations

std::vector<Rides> find_rides(const Plant& plant, const Flow& flow) {
  std::vector<Rides> rides(plant.fleets.size());
  for (std::uint32_t index = 0; index < flow.steps().size(); ++index) {
    const Flow::RouteStep& step = flow.steps()[index];
    if (step.fleet == none) continue;
    for (std::size_t next = flow.row_of(index).end; next < flow.first_step(step.product + 1); ++next) {
      const Flow::RouteStep& later = flow.steps()[next];
      const std::uint32_t pace = flow.node(later.station).pace;
      rides[step.fleet].emplace(step.station,
                                pace != none ? flow.paced_stations(pace).front() : later.station);
      const StepRow row = flow.row_of(static_cast<std::uint32_t>(next));
      if (row.end == next + 1 && flow.steps()[row.first].described->visit == 1) break;
    }
  }
  return rides;
}

/// `stocks` are those that it serves, in the order of the study.
void plan_stops(const Plant& plant, const Fleet& fleet, const std::vector<std::uint32_t>& stocks,
                PlantNames& names, Transport::Drives& drives) {
  const std::size_t first_stock = plant.stations.size() + plant.sources.size();
  for (const std::string& name : fleet.stops) {
    const std::uint32_t found = names.supplies.find(name, "a stock or a station");
    drives.stops.push_back(found >= first_stock
                               ? place_of_stock(static_cast<std::uint32_t>(found - first_stock))
                               : plant.folds.position_of(names.station(name)));
  }
  for (const std::uint32_t stock : stocks) {
    if (fleet.stops.empty()) drives.stops.push_back(place_of_stock(stock));
    if (drives.stops.size() > limits::stops)
      refuse("it has more than {} stops, which is the limit", limits::stops);
    if (std::ranges::find(drives.stops, place_of_stock(stock)) == drives.stops.end())
      refuse("it misses the stock {}, so nobody brings its bins; add it, or give it another vehicle",
             quote(plant.stocks[stock].name));
  }
}

void check_tours(const Plant& plant, const Fleet& fleet, Transport::Drives& drives) {
  const std::vector<std::uint32_t>& stops = drives.stops;
  for (std::size_t stop = 0; stop < stops.size(); ++stop)
    drives.ways.add_place(stops[stop], fleet.stops.empty()
                                           ? plant.stocks[stops[stop] - place_of_stock(0)].name
                                           : fleet.stops[stop]);
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    if (fleet.every == 0 || stop == 0 || stop + 1 == stops.size())
      drives.ways.require(depot_place, stops[stop]);
    const std::size_t end = fleet.every > 0 ? stop + 2 : fleet.load > 1 ? stops.size() : 0;
    for (std::size_t next = stop + 1; next < std::min(end, stops.size()); ++next)
      drives.ways.require(stops[stop], stops[next]);
  }
}

void check_rides(const Plant& plant, const Rides& rides, Transport::Drives& drives) {
  std::set<std::uint32_t> starts;
  std::set<std::uint32_t> rests{depot_place};
  for (const auto& [from, to] : rides) {
    for (const std::uint32_t station : {from, to})
      drives.ways.add_place(plant.folds.position_of(station), plant.stations[station].name);
    drives.ways.require(*starts.insert(plant.folds.position_of(from)).first,
                        *rests.insert(plant.folds.position_of(to)).first);
  }
  if (!drives.stops.empty()) starts.insert(depot_place);
  for (const std::uint32_t from : rests) {
    for (const std::uint32_t to : starts) drives.ways.require(from, to);
  }
}

}  // namespace

Transport::Transport(const Plant& plant, const Flow& flow) {
  if (plant.fleets.empty()) return;
  PlantNames names(plant);
  std::vector<std::uint32_t> in_order(plant.stocks.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  std::ranges::stable_sort(in_order, {}, [&](std::uint32_t stock) { return plant.stocks[stock].line; });
  std::vector<std::vector<std::uint32_t>> stocks(plant.fleets.size());
  for (const std::uint32_t stock : in_order) {
    if (flow.fleet_of(stock) != none) stocks[flow.fleet_of(stock)].push_back(stock);
  }
  const std::vector<Rides> rides = find_rides(plant, flow);
  stop_of_stock.assign(plant.stocks.size(), none);
  for (const Fleet& fleet : plant.fleets) {
    const std::size_t index = of_fleet.size();
    Drives& drives = of_fleet.emplace_back(Drives{Ways(fleet.drive), {}});
    const std::string place = place_of(plant, "vehicles", fleet.name);
    at_place([&] { return place + ".stops"; },
             [&] { plan_stops(plant, fleet, stocks[index], names, drives); });
    for (const std::uint32_t stock : stocks[index])
      stop_of_stock[stock] = static_cast<std::uint32_t>(
          std::ranges::find(drives.stops, place_of_stock(stock)) - drives.stops.begin());
    if (drives.ways.are_all_alike()) continue;
    at_place([&] { return place + ".drive"; },
             [&] {
               drives.ways.add_place(depot_place, "depot");
               check_tours(plant, fleet, drives);
               check_rides(plant, rides[index], drives);
             });
  }
}

}  // namespace simwarp::line
