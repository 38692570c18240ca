#include "models/line/layout/shop_checks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

void check_paced_station(const Plant& plant, const Flow& flow, std::span<const std::uint32_t> line,
                         std::size_t place) {
  const std::uint32_t index = line[place];
  const Station& station = plant.stations[index];
  const bool is_last = place + 1 == line.size();
  if (station.machines > 1 || station.details->batch.most > 1)
    refuse("a paced station has one place, so machines and batch must be 1");
  if (station.details->drift > limits::drift * plant.paces[flow.node(index).pace].takt)
    refuse("drift is {}; the limit is {} takts", format_duration(station.details->drift), limits::drift);
  if (!is_last && (station.details->makes > 1 || station.start_with > 0))
    refuse("on a paced line, only the last station can have makes or start_with");
  if (place > 0 && flow.node(index).gets_rework && !flow.node(index).is_routed)
    refuse("a rework_at names it, but parts get on a paced line only at {}",
           quote(plant.stations[line[0]].name));
  for (const Flow::Taker taker : flow.takers(index)) {
    if (is_last || taker.station == line[place + 1]) continue;
    refuse("{} takes from it, but parts get off a paced line only at {}",
           quote(plant.stations[taker.station].name), quote(plant.stations[line.back()].name));
  }
  if (place == 0 || flow.node(index).is_routed) return;
  const auto inputs = flow.main_inputs(index);
  if (inputs.size() != 1 || inputs[0] != line[place - 1] || flow.needs(index).front().count != 1) {
    refuse(
        "the stations of a pace are in series, so its from must begin with {}, or be empty in the row below "
        "that",
        quote(plant.stations[line[place - 1]].name));
  }
}

void check_mixes(const Plant& plant, const Flow& flow) {
  const bool matches = sum_of(flow.stations(), [&](std::uint32_t index) {
                         return plant.stations[index].details->match == Match::product ? 1 : 0;
                       }) > 0;
  const auto routed =
      std::ranges::count_if(plant.products, [](const Product& each) { return !each.route.empty(); });
  for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply) {
    const Source* source = flow.is_source(supply) ? &plant.sources[supply - flow.stations()] : nullptr;
    if (source != nullptr ? source->book || !source->called_by.empty() : !flow.node(supply).from_raw)
      continue;
    const auto place = [&] {
      if (source == nullptr) return place_of(plant, plant.stations[supply]);
      return source->is_endless ? plant.file : place_of(plant, "sources", source->name);
    };
    const Mix& mix = mix_of(plant, supply);
    const bool is_ambiguous = flow.releases_to_routes(supply)
                                  ? routed > 1 || plant.products[0].route.empty()
                                  : plant.products.size() > 1 && (matches || flow.carries_products(supply));
    if (mix.empty() && is_ambiguous)
      refuse(
          R"({}: there are several products, and no mix says which come; write such as mix = ["{}", "{}"] under [line])",
          place(), printable(plant.products[0].name), printable(plant.products[1].name));
    if (!flow.releases_to_routes(supply)) continue;
    for (const std::uint32_t product : mix.products()) {
      if (plant.products[product].route.empty())
        refuse("{}: the mix has {}, but {} has no route for it", place(), quote(plant.products[product].name),
               plant.route_file);
      if (source->is_endless && !flow.carries_products(flow.route_end(product)))
        refuse("{}: {} is a feeder part, which takes no pallet; give it and the products sources", place(),
               quote(plant.products[product].name));
    }
  }
}

// Repairs go on off shift, so a repair crew may come at any time.
void check_workers_come(const Plant& plant, const Flow& flow) {
  if (std::ranges::all_of(plant.crews, [](const Crew& crew) { return crew.by_shift.empty(); })) return;
  std::set<std::pair<std::uint32_t, std::uint32_t>> checked;
  const auto check = [&](std::uint32_t team, std::uint32_t shift, const auto& owner) {
    if (team == none || shift == none || !checked.emplace(team, shift).second ||
        flow.teams().comes_during(team, plant.shifts[shift]))
      return;
    const Team& wanted = flow.teams()[team];
    refuse(
        "{}, workers: the crew {} never has {} there during the shift {}, so nothing would be made; give the "
        "crew a size in that shift, or the station another shift",
        place_of(plant, owner), quote(plant.crews[wanted.crews.front()].name),
        wanted.count == 1 ? "anybody" : fmt::format("{} people", wanted.count),
        quote(plant.shifts[shift].name()));
  };
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    if (const Flow::Node& node = flow.node(station); !node.is_routed)
      check(node.workers, node.shift, plant.stations[station]);
  }
  for (const Flow::RouteStep& step : flow.steps()) {
    const Flow::Node& node = flow.node(step.station);
    step.described->workers.count > 0 ? check(step.workers, node.shift, *step.described)
                                      : check(node.workers, node.shift, plant.stations[step.station]);
  }
}

void check_route_end(const Plant& plant, const Flow& flow, std::uint32_t product) {
  const Step& last = plant.products[product].route.back();
  if (flow.delivers(flow.route_end(product)) || (last.visit == 1 && !last.travel)) return;
  refuse(
      "{}: the route ends in the buffer after {}, so this step can have no visit or travel; give the station "
      "a travel",
      place_of(plant, last), quote(last.station));
}

void check_choice(const Plant& plant, const Flow& flow, StepRow row) {
  const auto steps = std::span(flow.steps()).subspan(row.first, row.size());
  const bool is_last = row.end == flow.first_step(steps[0].product + 1);
  std::set<std::uint32_t> stations;
  double shares = 0;
  for (const Flow::RouteStep& step : steps) {
    const std::string name = quote(plant.stations[step.station].name);
    if (!stations.insert(step.station).second) refuse("{} is in the choice twice", name);
    if (flow.node(step.station).pace != none) refuse("{} is paced, and cannot be one of a choice", name);
    if (is_last && !flow.delivers(step.station))
      refuse(
          "the route ends in the buffer after {}, so this step can have no choice; add a step that all parts "
          "end with",
          name);
    if (step.described->send != steps[0].described->send)
      refuse("send must be one rule, or a share for each station");
    shares += step.described->share;
  }
  if (steps[0].described->send == Send::by_share && std::abs(shares - 1) > 0.0101)
    refuse("the shares in send add up to {:.6g}%; they must add up to 100%", 100 * shares);
}

void check_ride(const Plant& plant, const Flow& flow, std::uint32_t index) {
  const Flow::RouteStep& step = flow.steps()[index];
  if (step.described->travel) refuse("by and travel both take the part to its next station; leave one out");
  if (flow.row_of(index).end == flow.first_step(step.product + 1))
    refuse(
        "by carries a part to its next station, and this is its last; write it in the row above, or add a "
        "step");
  const std::uint32_t pace = flow.node(step.station).pace;
  if (pace != none && flow.paced_stations(pace).back() != step.station)
    refuse("parts get off a paced line only at {}, so by belongs to a step there",
           quote(plant.stations[flow.paced_stations(pace).back()].name));
}

}  // namespace

void check_service(const Service& service) {
  const std::string suffix = service.name.empty() ? "" : "." + printable(service.name);
  if ((service.every > 0) == (service.after > 0))
    refuse("service{0} needs either service_every{0}, such as 8h, or service_after{0}, a number of parts",
           suffix);
  if (!service.time) refuse("service{} is empty; write how long a service takes, such as 15min", suffix);
  if (service.every > 0 && service.time.mean() >= service.every) {
    refuse("service{0} takes {1}, and service_every{0} is {2}, so the machine would never work", suffix,
           format_duration(service.time.mean()), format_duration(service.every));
  }
}

void check_shop_values(const Plant& plant) {
  for (const Pace& pace : plant.paces) {
    if (pace.takt == 0)
      refuse(R"({}: it needs a takt above 0, such as takt = "57s")", place_of(plant, "paces", pace.name));
  }
  if (plant.carriers.size() > limits::carriers)
    refuse("{}: there are {} kinds of carriers; the limit is {}", plant.file, plant.carriers.size(),
           limits::carriers);
  for (const Carrier& carrier : plant.carriers) {
    if (carrier.count > 0 && !carrier.take.empty() && !carrier.free.empty()) continue;
    refuse(R"({}: it needs a count and two stations, as in count = 80, take = "load" and free = "unload")",
           place_of(plant, "carriers", carrier.name));
  }
  if (std::ranges::any_of(plant.sources, &Source::is_endless) && plant.wip_limit > limits::starting_parts) {
    refuse(
        "{}: nothing releases parts to the routes; add a source or orders, or a wip_limit (up to {}) to keep "
        "that many in the plant",
        plant.file, limits::starting_parts);
  }
}

void check_shop_flow(const Plant& plant, const Flow& flow) {
  for (std::uint32_t pace = 0; pace < plant.paces.size(); ++pace) {
    const auto line = flow.paced_stations(pace);
    for (std::size_t place = 0; place < line.size(); ++place) {
      at_place([&] { return place_of(plant, plant.stations[line[place]]); },
               [&] { check_paced_station(plant, flow, line, place); });
    }
  }
  check_mixes(plant, flow);
  check_workers_come(plant, flow);
  for (std::uint32_t index = 0; index < flow.steps().size(); ++index) {
    const Flow::RouteStep& step = flow.steps()[index];
    at_place([&] { return place_of(plant, *step.described); },
             [&] {
               if (step.described->is_alternative && flow.row_of(index).end == index + 1)
                 check_choice(plant, flow, flow.row_of(index));
               if (step.fleet != none) check_ride(plant, flow, index);
             });
  }
  for (std::uint32_t product = 0; product < plant.products.size(); ++product) {
    if (!plant.products[product].route.empty()) check_route_end(plant, flow, product);
  }
}

}  // namespace simwarp::line
