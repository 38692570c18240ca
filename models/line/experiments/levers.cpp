#include "models/line/experiments/levers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "models/line/layout/flow.hpp"

namespace simwarp::line {
namespace {

using LeverKind = Lever::Kind;

constexpr double shorter = 0.9;

void shorten(Distribution& time) { time = time.scaled(shorter); }

void shorten_cycle(Station& station) {
  shorten(station.cycle);
  for (ProductCycle& own : station.details.edit().product_cycles) shorten(own.cycle);
}

/// Scores levers by the states of the plant as it is. Only scores of one kind can be compared.
class Prospects {
 public:
  Prospects(const Plant& plant, const PlantEstimates& states) : flow_(plant), states_(states) {}

  double of(Lever lever) const {
    switch (lever.kind) {
      case LeverKind::cycle: return pressure(lever.owner, "busy");
      case LeverKind::setup: return pressure(lever.owner, "setup");
      case LeverKind::repair: return pressure(lever.owner, "down");
      case LeverKind::travel: return choke(lever.owner) + held_in_buffer(lever.owner);
      case LeverKind::place_after: return choke(lever.owner);
      case LeverKind::worker: return states_.at(states_.crew(lever.owner), "busy").mean();
      case LeverKind::pallet: break;
    }
    return 0;
  }

 private:
  double share(std::size_t station, std::string_view state) const {
    return states_.of_station(station, state).mean() / (1 - states_.of_station(station, "off_shift").mean());
  }

  /// Time saved is worth most at a station that hardly ever waits for others.
  double pressure(std::size_t station, std::string_view state) const {
    constexpr double least_waiting_share = 0.01;
    return share(station, state) /
           (share(station, "starved") + share(station, "blocked") + least_waiting_share);
  }

  /// A buffer holds the flow back if its station is often blocked, and yet a taker is often starved.
  double choke(std::size_t station) const {
    double starved = 0;
    for (const Flow::Taker taker : flow_.takers(static_cast<std::uint32_t>(station)))
      starved = std::fmax(starved, share(taker.station, "starved"));
    return std::min(share(station, "blocked"), starved);
  }

  /// Where pallets are short, the conveyor that holds most of them matters most.
  double held_in_buffer(std::size_t station) const {
    return states_.of_station(station, "buffer_mean").mean() /
           (1 + states_.at(states_.totals(), "wip").mean());
  }

  Flow flow_;
  const PlantEstimates& states_;
};

}  // namespace

std::vector<Lever> levers_beside_cycles(const Plant& plant) {
  const Flow flow(plant);
  std::vector<Lever> levers;
  for (std::uint32_t index = 0; index < flow.stations(); ++index) {
    const Station& station = plant.stations[index];
    if (station.details->setup.mean() > 0) levers.push_back({LeverKind::setup, index});
    if (station.mtbf && station.mttr.mean() > 0) levers.push_back({LeverKind::repair, index});
    if (flow.delivers(index)) continue;
    if (station.details->travel > 0) levers.push_back({LeverKind::travel, index});
    if (station.buffer_after != unlimited) levers.push_back({LeverKind::place_after, index});
  }
  for (std::size_t crew = 0; crew < plant.crews.size(); ++crew) levers.push_back({LeverKind::worker, crew});
  if (plant.wip_limit != unlimited) levers.push_back({LeverKind::pallet});
  return levers;
}

void pull(Lever lever, Plant& plant) {
  const auto station = [&]() -> Station& { return plant.stations[lever.owner]; };
  switch (lever.kind) {
    case LeverKind::cycle: shorten_cycle(station()); break;
    case LeverKind::setup: shorten(station().details.edit().setup); break;
    case LeverKind::repair: shorten(station().mttr); break;
    case LeverKind::travel:
      station().details.edit().travel = whole(shorter * station().details->travel);
      break;
    case LeverKind::place_after: ++station().buffer_after; break;
    case LeverKind::worker: ++plant.crews[lever.owner].size; break;
    case LeverKind::pallet: ++plant.wip_limit; break;
  }
}

LeverGain describe(Lever lever, const Plant& plant) {
  const auto at_station = [&](const std::string& key, const std::string& what, const std::string& change) {
    const std::string& name = plant.stations[lever.owner].name;
    return LeverGain{name + '.' + key, what + name, change, lever.owner};
  };
  switch (lever.kind) {
    case LeverKind::cycle: return at_station("cycle", "", "a 10% shorter cycle");
    case LeverKind::setup: return at_station("setup", "", "a 10% shorter setup");
    case LeverKind::repair: return at_station("mttr", "", "a 10% shorter repair");
    case LeverKind::travel: return at_station("travel", "the conveyor after ", "10% less travel");
    case LeverKind::place_after: return at_station("buffer_after", "the buffer after ", "one more place");
    case LeverKind::worker: {
      const std::string& name = plant.crews[lever.owner].name;
      return {name + ".size", "the crew " + name, "one more worker"};
    }
    case LeverKind::pallet: break;
  }
  return {"wip_limit", "the wip_limit", "one more pallet"};
}

std::vector<Lever> most_promising(const std::vector<Lever>& levers, const Plant& plant,
                                  const PlantEstimates& states, std::size_t most) {
  const Prospects prospects(plant, states);
  std::map<LeverKind, std::vector<std::pair<double, std::size_t>>> by_kind;  // the best first, once sorted
  for (std::size_t place = 0; place < levers.size(); ++place)
    by_kind[levers[place].kind].emplace_back(-std::fmax(prospects.of(levers[place]), 0), place);
  std::vector<std::pair<std::size_t, std::size_t>> turns;
  for (auto& [kind, scored] : by_kind) {
    std::sort(scored.begin(), scored.end());
    for (std::size_t turn = 0; turn < scored.size(); ++turn) turns.emplace_back(turn, scored[turn].second);
  }
  std::sort(turns.begin(), turns.end());
  turns.resize(std::min(turns.size(), std::max(most, by_kind.size())));
  std::ranges::sort(turns, {}, &std::pair<std::size_t, std::size_t>::second);
  std::vector<Lever> chosen;
  chosen.reserve(turns.size());
  for (const auto& [turn, place] : turns) chosen.push_back(levers[place]);
  return chosen;
}

}  // namespace simwarp::line
