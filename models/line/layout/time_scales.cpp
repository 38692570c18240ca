#include "models/line/layout/time_scales.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/layout/cut.hpp"
#include "models/line/layout/station_scale.hpp"

namespace simwarp::line {
namespace {

double share_on_at(const Plant& plant, const Flow& flow, std::uint32_t station) {
  const Flow::Node& node = flow.node(station);
  const std::uint32_t shift =
      node.shift != none || node.pace == none ? node.shift : flow.shift_of_pace(node.pace);
  return shift == none ? 1 : plant.shifts[shift].share_on();
}

/// With the stations that it stands for.
Micros passage_through(const Plant& plant, const Flow& flow, std::uint32_t station) {
  const Fold* fold = plant.folds.after(station);
  const std::uint32_t pace = flow.node(station).pace;
  const Micros own = StationScale(plant.stations[station]).passage;
  return std::max(own, pace == none ? 0 : plant.paces[pace].takt) + (fold != nullptr ? fold->passage : 0);
}

Micros passage_of(const Plant& plant, const Flow& flow, const Flow::RouteStep& step) {
  const Step& described = *step.described;
  return (passage_through(plant, flow, step.station) + described.cycle.mean()) / (1 - described.rework) +
         described.travel.mean();
}

Micros time_to_fill(const Plant& plant, const Flow& flow) {
  std::vector<Micros> reached(flow.supplies());
  for (std::uint32_t product = 0; product < plant.products.size(); ++product) {
    Micros time = 0;
    for (std::uint32_t index = flow.first_step(product); index < flow.first_step(product + 1); ++index) {
      const Flow::RouteStep& step = flow.steps()[index];
      time += passage_of(plant, flow, step) / share_on_at(plant, flow, step.station);
      reached[step.station] = std::max(reached[step.station], time);
    }
  }
  for (const std::uint32_t station : flow.order()) {
    if (flow.node(station).is_routed) continue;
    for (const std::uint32_t supply : flow.inputs(station))
      reached[station] = std::max(reached[station], reached[supply]);
    reached[station] += passage_through(plant, flow, station) / share_on_at(plant, flow, station);
  }
  return std::ranges::max(reached);
}

/// Also for the quantity of least cost, which a search would try.
Micros order_cycle_of(const Stock& stock, double drawn_per_hour) {
  const Micros shortest = std::max(stock.deliver_every, stock.lead_time.mean());
  if (drawn_per_hour == 0) return shortest;
  const auto given = static_cast<double>(stock.order_up_to.value_or(std::int64_t{stock.bin} * stock.bins) -
                                         stock.reorder_at.value_or(0));
  const double economic =
      stock.holding_cost > 0 ? std::sqrt(2 * stock.order_cost * drawn_per_hour / stock.holding_cost) : 0;
  return std::max(shortest, std::max(given, economic) / drawn_per_hour * hour);
}

double parts_in_lots(const Mix& mix) {
  double parts = 0;
  for (const Mix::Lot& lot : mix.lots) parts += lot.count;
  return parts;
}

Micros longest_setup(const Distribution& plain, const SharedMatrix& matrix) {
  Micros longest = plain.mean();
  for (const Distribution& time : matrix ? std::span(matrix->times) : std::span<const Distribution>())
    longest = std::max(longest, time.mean());
  return longest;
}

/// All that may hold up one operation besides its cycle.
Micros pauses_at(const Station& station) {
  const auto& details = station.details;
  Micros pauses = longest_setup(details->setup, details->setup_matrix) + station.mttr.mean();
  for (const Service& service : details->services) pauses += service.time.mean();
  return pauses + (details->batch_wait == never ? 0 : details->batch_wait);
}

/// Of one walk or drive.
Micros longest_way(const WayTimes& ways) { return longest_setup(ways.time, ways.matrix); }

/// Until a vehicle that has just set out has come again, with all that it can load.
Micros longest_trip(const Plant& plant, const Fleet& fleet) {
  const auto stops = static_cast<double>(std::max(plant.stocks.size(), fleet.stops.size()) + 2);
  return fleet.every + fleet.mttr.mean() + stops * longest_way(fleet.drive) +
         (fleet.load + 1) * fleet.handle.mean();
}

Micros longest_walk(const Plant& plant) {
  Micros longest = 0;
  for (const Crew& crew : plant.crews)
    longest = std::max(longest, static_cast<double>(crew.round.size() + 1) * longest_way(crew.walk));
  return longest;
}

double tries_for(double scrap) { return scrap < 1 ? 1 / (1 - scrap) : 1; }

/// If one part after another went through all the stations, and waited for all its feeder parts and stock.
Micros time_for_one_part(const Plant& plant, const Flow& flow) {
  std::vector<double> needed(flow.supplies(), 1);  // for one product
  std::vector<Micros> trips;
  trips.reserve(plant.fleets.size());
  for (const Fleet& fleet : plant.fleets) trips.push_back(longest_trip(plant, fleet));
  const Micros walk = longest_walk(plant);
  Micros time = 0;
  for (auto station = flow.order().rbegin(); station != flow.order().rend(); ++station) {
    const double operations = needed[*station] = std::min<double>(needed[*station], limits::count);
    for (const Flow::Need need : flow.needs(*station)) {
      for (const std::uint32_t supply : flow.choices(need))
        needed[supply] = std::max(needed[supply], operations * need.count);
    }
    time +=
        operations * (passage_through(plant, flow, *station) + pauses_at(plant.stations[*station]) + walk);
    for (const Flow::StockNeed need : flow.stock_needs(*station)) {
      const Stock& stock = plant.stocks[need.stock];
      const double deliveries = stock.quantity > 0 ? std::ceil(1.0 * need.count / stock.quantity) : 0;
      time += operations * (stock.lead_time.mean() + deliveries * stock.deliver_every);
      if (stock.bin > 0)
        time += operations * std::ceil(1.0 * need.count / stock.bin) * trips[flow.fleet_of(need.stock)];
    }
  }
  for (std::uint32_t source = 0; source < plant.sources.size(); ++source)
    time += needed[flow.stations() + source] * plant.sources[source].every.mean();
  for (const Carrier& carrier : plant.carriers) time += carrier.way_back.mean();
  return time;
}

}  // namespace

TimeScales::TimeScales(const Plant& plant, const Flow& flow)
    : fill(time_to_fill(plant, flow)), one_part(time_for_one_part(plant, flow)) {
  const std::vector<double> rates = expected_rates(plant, flow);
  std::vector<double> drawn(plant.stocks.size());
  double products_per_hour = 0;
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    const Fold* fold = plant.folds.after(station);
    const Micros own =
        std::max<Micros>(StationScale(plant.stations[station]).window, fold != nullptr ? fold->window : 0);
    window = std::max(window, own / share_on_at(plant, flow, station));
    operations_per_hour += rates[station] * (1 + (fold != nullptr ? fold->count : 0));
    if (flow.delivers(station) && rates[station] > 0)
      products_per_hour =
          products_per_hour > 0 ? std::min(products_per_hour, rates[station]) : rates[station];
    for (const Flow::StockNeed need : flow.stock_needs(station))
      drawn[need.stock] += rates[station] * need.count;
  }
  Micros slowest = 0;
  double longest_mix = parts_in_lots(plant.mix);
  for (const Flow::RouteStep& step : flow.steps()) slowest = std::max(slowest, step.described->cycle.mean());
  for (const Pace& pace : plant.paces) slowest = std::max(slowest, pace.takt);
  for (const Source& source : plant.sources) {
    slowest = std::max(slowest, source.every.mean());
    longest_mix = std::max(longest_mix, parts_in_lots(source.mix));
  }
  for (const Fleet& fleet : plant.fleets) window = std::max(window, recurrences_in_window * fleet.every);
  Micros recurrence = products_per_hour > 0 ? longest_mix / products_per_hour * hour : 0;
  for (std::size_t stock = 0; stock < plant.stocks.size(); ++stock)
    recurrence = std::max(recurrence, order_cycle_of(plant.stocks[stock], drawn[stock]));
  window = std::max({window, operations_in_window * slowest, recurrences_in_window * recurrence});
}

Micros last_release(const Plant& plant) {
  Micros last = 0;
  for (const Source& source : plant.sources) {
    if (source.at && !source.at->empty()) last = std::max(last, source.at->back());
    for (const Order& order : source.book ? std::span(source.book->orders) : std::span<const Order>())
      last = std::max(last, order.release);
  }
  return last;
}

// On routes, all parts may pass a step before the first passes the next. On a line they cannot, and only a
// batch holds many back. Too long a wait costs a plant that is stuck some time; too short a one would be
// wrong.
Micros longest_wait_for_a_part(const Plant& plant, const Flow& flow, const OrderPlan& orders) {
  constexpr double margin = 20;
  constexpr double most_tries = 1000;
  double held_back = 100;
  double tries = 1;
  for (const Station& station : plant.stations) {
    held_back = std::max<double>(held_back, station.details->batch.most);
    tries *= tries_for(station.details->scrap);
  }
  std::vector<Micros> route_times(std::max<std::size_t>(plant.products.size(), 1));
  const Micros walk = longest_walk(plant);
  std::vector<Micros> rides;
  rides.reserve(plant.fleets.size());
  for (const Fleet& fleet : plant.fleets)
    rides.push_back(2 * (longest_way(fleet.drive) + fleet.handle.mean()) + fleet.mttr.mean());
  for (const Flow::RouteStep& step : flow.steps()) {
    const Step& described = *step.described;
    route_times[step.product] += walk + (step.fleet != none ? rides[step.fleet] : 0);
    const Micros batch_wait = described.batch_wait;
    route_times[step.product] +=
        passage_of(plant, flow, step) + described.setup.mean() + (batch_wait == never ? 0 : batch_wait);
    tries *= tries_for(described.scrap);
  }
  Micros work = held_back * time_for_one_part(plant, flow);
  for (const PlannedOrder& order : orders.all())
    work += std::max(order.parts, order.described->quantity) * route_times[order.described->product];
  double least_share = 1;
  Micros period = 0;
  for (const Shift& shift : plant.shifts) {
    least_share = std::min(least_share, shift.share_on());
    period = std::max(period, shift.period() + day * static_cast<double>(plant.holidays.size() +
                                                                         shift.pattern().holidays.size()));
  }
  return std::max(whole(margin * (work * std::min(tries, most_tries) / least_share + period)), second);
}

}  // namespace simwarp::line
