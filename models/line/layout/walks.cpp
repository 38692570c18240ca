#include "models/line/layout/walks.hpp"

#include <algorithm>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// Held stations.
struct Callers {
  std::set<std::uint32_t> for_work, for_repairs;
};

std::vector<Callers> find_callers(const Plant& plant, const Flow& flow) {
  std::vector<Callers> callers(plant.crews.size());
  const auto add = [&](std::uint32_t team, std::uint32_t station, auto purpose) {
    if (team == none) return;
    for (const std::uint32_t crew : flow.teams()[team].crews) {
      if (plant.crews[crew].walks()) (callers[crew].*purpose).insert(station);
    }
  };
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    const Flow::Node& node = flow.node(station);
    if (!node.is_routed && (node.from_raw || node.from_first_need || node.gets_rework))
      add(node.workers, station, &Callers::for_work);
    add(node.repair_crew, station, &Callers::for_repairs);
  }
  for (const Flow::RouteStep& step : flow.steps())
    add(step.workers != none ? step.workers : flow.node(step.station).workers, step.station,
        &Callers::for_work);
  return callers;
}

std::vector<std::uint32_t> resolve_round(const Plant& plant, const Crew& crew, const Callers& callers,
                                         PlantNames& names) {
  std::vector<std::uint32_t> round;
  std::set<std::uint32_t> missed = callers.for_work;
  for (const std::string& name : crew.round) {
    const std::uint32_t station = names.station(name);
    if (!callers.for_work.contains(station))
      refuse(
          "{} never calls this crew, so its people would wait there for ever; leave it out, or name the crew "
          "in its workers",
          quote(name));
    missed.erase(station);
    round.push_back(plant.folds.position_of(station));
  }
  if (!round.empty() && !missed.empty())
    refuse("it misses a station that calls this crew, at {}; add that to the round, or give it other workers",
           place_of(plant, plant.stations[*missed.begin()]));
  return round;
}

void check_ways(const Plant& plant, const Callers& callers, Walks& walks) {
  if (walks.ways.are_all_alike()) return;
  std::set<std::uint32_t> places;
  for (const auto* stations : {&callers.for_work, &callers.for_repairs}) {
    for (const std::uint32_t station : *stations) {
      walks.ways.add_place(plant.folds.position_of(station), plant.stations[station].name);
      places.insert(plant.folds.position_of(station));
    }
  }
  for (std::size_t stop = 0; stop < walks.round.size(); ++stop)
    walks.ways.require(walks.round[stop], walks.round[(stop + 1) % walks.round.size()]);
  for (const std::uint32_t from : places) {
    if (!walks.round.empty() && !callers.for_repairs.contains(plant.folds.station_at(from))) continue;
    for (const std::uint32_t to : places) walks.ways.require(from, to);
  }
}

}  // namespace

std::vector<Walks> plan_walks(const Plant& plant, const Flow& flow) {
  if (std::ranges::none_of(plant.crews, &Crew::walks)) return {};
  PlantNames names(plant);
  const std::vector<Callers> callers = find_callers(plant, flow);
  const auto is_folded = [&](std::uint32_t station) { return plant.folds.after(station) != nullptr; };
  std::vector<Walks> all;
  for (const Crew& crew : plant.crews) {
    const Callers& own = callers[all.size()];
    Walks& walks = all.emplace_back(Walks{Ways(crew.walk), {}});
    const std::string place = place_of(plant, "crews", crew.name);
    if ((crew.walk.matrix || !crew.round.empty()) &&
        (std::ranges::any_of(own.for_work, is_folded) || std::ranges::any_of(own.for_repairs, is_folded)))
      refuse("{}: its round or matrix needs the names of all its stations", place);
    walks.round =
        at_place([&] { return place + ".round"; }, [&] { return resolve_round(plant, crew, own, names); });
    at_place([&] { return place + ".walk"; }, [&] { check_ways(plant, own, walks); });
  }
  return all;
}

}  // namespace simwarp::line
