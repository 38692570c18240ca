#include "models/line/layout/route_links.hpp"

#include <algorithm>
#include <set>

#include "models/line/layout/cut.hpp"

namespace simwarp::line {

bool always_takes_time(const Distribution::Law* travel) {
  if (travel == nullptr) return false;
  using Kind = Distribution::Kind;
  if (travel->values || travel->kind == Kind::fixed) return whole(travel->factor * travel->a) > 0;
  const bool has_shape = travel->kind == Kind::gamma || travel->kind == Kind::weibull;
  const bool crowds_zero = (has_shape && travel->a < 1) || (travel->kind == Kind::lognormal && travel->b > 2);
  return !crowds_zero && travel->mean * travel->factor >= second;
}

std::vector<RouteLink> moves_on_routes(const Plant& plant, const Flow& flow,
                                       const std::vector<double>& rates) {
  std::vector<RouteLink> links;
  for (std::uint32_t step = 1; step < flow.steps().size(); ++step) {
    const Flow::RouteStep& before = flow.steps()[step - 1];
    if (before.product != flow.steps()[step].product) continue;
    const Distribution& travel = before.described->travel;
    links.push_back(
        {before.station, flow.steps()[step].station,
         travel ? always_takes_time(travel.law()) : plant.stations[before.station].details->travel > 0,
         rates[before.station] / static_cast<double>(flow.steps_at(before.station).size())});
  }
  return links;
}

std::vector<RouteLink> route_links(const Plant& plant, const Flow& flow, std::size_t most_users) {
  const std::vector<double> rates = expected_rates(plant, flow);
  std::vector<RouteLink> links = moves_on_routes(plant, flow, rates);
  std::vector<std::set<std::uint32_t>> users(plant.crews.size() + plant.stocks.size());
  for (const Flow::RouteStep& step : flow.steps()) {
    for (const std::uint32_t team :
         {step.workers, flow.node(step.station).workers, flow.node(step.station).repair_crew}) {
      if (team != none) users[flow.teams()[team].crews.front()].insert(step.station);
    }
    for (const Flow::StockNeed need :
         flow.stock_needs(step.station).subspan(step.first_stock, step.end_stock - step.first_stock))
      users[plant.crews.size() + need.stock].insert(step.station);
  }
  for (const std::set<std::uint32_t>& stations : users) {
    if (stations.size() > most_users) continue;
    for (const std::uint32_t station : stations)
      links.push_back({station, *stations.rbegin(), false, 3 * rates[station]});
  }
  std::ranges::stable_sort(links, {},
                           [](const RouteLink& link) { return std::pair(link.takes_time, -link.traffic); });
  return links;
}

}  // namespace simwarp::line
