#include "models/line/questions/screening.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// Scores levers by the states of the plant as it is. Only scores of one kind can be compared.
class Prospects {
 public:
  Prospects(const Plant& plant, const WholeFlow& flow, const PlantEstimates& states)
      : plant_(plant),
        flow_(flow),
        held_(flow.held),
        states_(states),
        work_at_(held_.steps().empty() ? 0 : held_.stations()) {
    for (std::uint32_t step = 0; step < held_.steps().size(); ++step)
      work_at_[held_.steps()[step].station] += work_of(step);
  }

  double of(Lever lever) const {
    using enum Lever::Kind;
    const std::uint32_t owner = lever.owner;
    switch (lever.kind) {
      case cycle:
      case batch_place: return pressure(owner, "busy");
      case setup: return pressure(owner, "setup");
      case repair: return pressure(owner, "down");
      case service: return pressure(owner, "service");
      case travel: return choke(owner) + held_on_the_way(owner);
      case place_after: return choke(owner);
      case place_before: return choke_before(owner);
      case step_cycle:
        return pressure(station_of(owner), "busy") * work_of(owner) / work_at_[held_.steps()[owner].station];
      case step_setup:
        return pressure(station_of(owner), "setup") * parts_of(owner) /
               figure(station_of(owner), "operations");
      case step_travel: return travelling_after(owner);
      case takt: return 1 - states_.at(states_.row(Topic::paces, owner), "stopped").mean();
      case worker: return load_of_crew(owner, lever.part);
      case carrier:
      case way_back: return states_.at(states_.row(Topic::carriers, owner), "busy").mean();
      case drift: return figure(owner, "stopped_pace");
      case walk: return states_.at(states_.row(Topic::walks, owner), "walking").mean();
      case vehicle:
      case drive: return 1 - states_.at(states_.row(Topic::vehicles, owner), "idle").mean();
      case bin: return states_.at(states_.row(Topic::stock_waits, owner), "starved").mean();
      case pallet: break;
    }
    return 0;
  }

 private:
  double figure(std::size_t station, std::string_view name) const {
    return states_.of_station(station, name).mean();
  }

  double share(std::size_t station, std::string_view state) const {
    return states_.of_scheduled_time(station, state).mean();
  }

  std::uint32_t station_of(std::uint32_t step) const { return flow_.station_of_step(step); }

  double parts_of(std::uint32_t step) const {
    return states_.at(states_.row(Topic::steps, step), "parts").mean();
  }

  double work_of(std::uint32_t step) const {
    const Flow::RouteStep& resolved = held_.steps()[step];
    const Distribution& own = resolved.described->cycle;
    return parts_of(step) *
           (own ? own : cycle_for(plant_.stations[resolved.station], plant_.products[resolved.product].name))
               .mean();
  }

  /// Time saved is worth most at a station that hardly ever waits for others.
  double pressure(std::size_t station, std::string_view state) const {
    constexpr double least_waiting_share = 0.01;
    return share(station, state) /
           (share(station, "starved") + share(station, "blocked") + least_waiting_share);
  }

  /// A buffer holds the flow back if its station is often blocked, and yet a taker is often starved.
  double choke(std::uint32_t station) const {
    double starved = 0;
    for (const Flow::Taker taker : flow_.takers(station))
      starved = std::fmax(starved, share(taker.station, "starved"));
    return std::min(share(station, "blocked"), starved);
  }

  /// The same on routes, where the buffer is the taker's.
  double choke_before(std::uint32_t station) const {
    double blocked = 0;
    for (const std::uint32_t step : flow_.steps_at(station)) {
      if (step > held_.first_step(held_.steps()[step].product))
        blocked = std::fmax(blocked, share(station_of(step - 1), "blocked"));
    }
    return std::min(blocked, share(station, "starved"));
  }

  /// The mean number of parts.
  double travelling_after(std::uint32_t step) const {
    const Distribution& own = held_.steps()[step].described->travel;
    return parts_of(step) *
           (own ? own.mean() : plant_.stations[held_.steps()[step].station].details->travel) /
           (states_.at(states_.totals(), "measured_seconds").mean() * second);
  }

  /// Where pallets are short, the way that holds most of them matters most.
  double held_on_the_way(std::uint32_t station) const {
    double held = std::fmax(figure(station, "buffer_mean"), 0);
    for (const std::uint32_t step : flow_.steps_at(station)) held += travelling_after(step);
    return held / (1 + states_.at(states_.totals(), "wip").mean());
  }

  double load_of_crew(std::uint32_t crew, std::uint32_t staffing) const {
    if (staffing == none || rows_of(plant_, Topic::crew_shifts) == 0)
      return states_.at(states_.crew(crew), "busy").mean();
    const std::string name = lower(plant_.crews[crew].by_shift[staffing].shift);
    const auto shift =
        std::ranges::find_if(plant_.shifts, [&](const Shift& each) { return lower(each.name()) == name; });
    const std::size_t row =
        crew * plant_.shifts.size() + static_cast<std::size_t>(shift - plant_.shifts.begin());
    return states_.at(states_.row(Topic::crew_shifts, row), "busy").mean();
  }

  const Plant& plant_;
  const WholeFlow& flow_;
  const Flow& held_;
  const PlantEstimates& states_;
  std::vector<double> work_at_;  // by index; only with routes
};

}  // namespace

std::vector<Lever> most_promising(const Levers& levers, const Plant& plant, const PlantEstimates& states,
                                  std::size_t most) {
  const Prospects prospects(plant, levers.flow(), states);
  std::map<Lever::Kind, std::map<std::pair<double, std::size_t>, Lever>> by_kind;  // the best first
  std::size_t count = 0;
  levers.for_each_beside_cycles([&](Lever lever) {
    auto& scored = by_kind[lever.kind];
    scored.emplace(std::pair(-std::fmax(prospects.of(lever), 0), count++), lever);
    if (scored.size() > most) scored.erase(std::prev(scored.end()));
  });
  struct Turn {
    std::size_t round, place;
    Lever lever;
  };
  std::vector<Turn> turns;
  for (const auto& [kind, scored] : by_kind) {
    for (std::size_t round = 0; const auto& [rank, lever] : scored)
      turns.push_back({round++, rank.second, lever});
  }
  std::ranges::sort(turns, {}, [](const Turn& turn) { return std::pair(turn.round, turn.place); });
  turns.resize(std::min(turns.size(), std::max(most, by_kind.size())));
  std::ranges::sort(turns, {}, &Turn::place);
  std::vector<Lever> chosen;
  chosen.reserve(turns.size());
  for (const Turn& turn : turns) chosen.push_back(turn.lever);
  return chosen;
}

}  // namespace simwarp::line
