#include "models/line/layout/teams.hpp"

#include <algorithm>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

Teams::Teams(const Plant& plant, PlantNames& names)
    : staffing_(plant.crews.size()), roster_(plant.crews.size(), none), members_(plant.crews.size()) {
  for (std::uint32_t index = 0; index < plant.crews.size(); ++index) {
    const Crew& crew = plant.crews[index];
    Micros longest_period = 0;
    for (const auto& each : crew.by_shift) {
      const Shift& shift =
          plant.shifts[at_place([&] { return place_of(plant, "crews", crew.name) + ".size"; },
                                [&] { return names.shift(each.shift); })];
      staffing_[index].push_back({&shift, each.size});
      longest_period = std::max(longest_period, shift.period());
      put_on_roster(index);
    }
    if (crew.walks()) put_on_roster(index);
    std::uint32_t largest = crew.size;
    constexpr int most_changes = 10'000;
    Micros time = 0;
    for (int change = 0; change < most_changes && time < 7 * longest_period; ++change) {
      largest = std::max(largest, size_at(index, time));
      time = next_change(index, time);
    }
    for (const auto& each : crew.by_shift) largest = std::max(largest, each.size);
    largest_.push_back(largest);
  }
}

std::uint32_t Teams::add(const CrewDemand& demand, PlantNames& names) {
  if (demand.count == 0) return none;
  Team team{demand.count, {}};
  const auto add_crew = [&](const std::string& name) {
    const std::uint32_t crew = names.crews.find(name, "a crew");
    if (demand.count > largest_[crew]) {
      refuse("it asks for {} of {}, a crew of {}; ask for fewer, or raise its size", demand.count,
             quote(name), largest_[crew]);
    }
    if (std::ranges::find(team.crews, crew) != team.crews.end()) return;
    if (!team.crews.empty()) join(team.crews.front(), crew);
    team.crews.push_back(crew);
  };
  add_crew(demand.crew);
  for (const std::string& name : demand.fallbacks) add_crew(name);
  const auto [entry, added] = known_.emplace(team, static_cast<std::uint32_t>(teams_.size()));
  if (added) teams_.push_back(std::move(team));
  return entry->second;
}

void Teams::put_on_rosters(std::uint32_t team) {
  if (team != none) put_on_roster(teams_[team].crews.front());
}

void Teams::put_on_roster(std::uint32_t crew) {
  if (roster_[crew] != none) return;
  roster_[crew] = crew;
  members_[crew] = {crew};
}

// The smaller roster joins the larger.
void Teams::join(std::uint32_t crew, std::uint32_t other) {
  put_on_roster(crew);
  put_on_roster(other);
  const auto [less, more] = std::ranges::minmax(
      {roster_[other], roster_[crew]}, {}, [this](std::uint32_t roster) { return members_[roster].size(); });
  if (less == more) return;
  for (const std::uint32_t member : std::exchange(members_[less], {})) {
    roster_[member] = more;
    members_[more].push_back(member);
  }
}

std::uint32_t Teams::size_at(std::uint32_t crew, Micros time) const {
  if (!goes_by_shift(crew)) return largest_[crew];
  std::uint64_t size = 0;
  for (const Staffing& each : staffing_[crew]) size += each.shift->next_on(time) == time ? each.size : 0;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size, limits::count));
}

bool Teams::comes_during(std::uint32_t team, const Shift& shift) const {
  constexpr int most_changes = 10'000;  // calendars that have not met by then may as well never
  return std::ranges::any_of(teams_[team].crews, [&](std::uint32_t crew) {
    Micros time = 0;
    for (int change = 0; change < most_changes && time < limits::duration; ++change) {
      time = shift.next_on(time);
      if (size_at(crew, time) >= teams_[team].count) return true;
      time = next_change(crew, time);
    }
    return false;
  });
}

Micros Teams::next_change(std::uint32_t crew, Micros time) const {
  Micros next = never;
  for (const Staffing& each : staffing_[crew]) {
    const Micros on = each.shift->next_on(time);
    next = std::min(next, on > time ? on : each.shift->next_break(time));
  }
  return next;
}

}  // namespace simwarp::line
