#include "models/line/results/crew_deadlock.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "models/line/input/all_stations.hpp"

namespace simwarp::line {

Circle find_crew_deadlock(const Layout& layout, const LastState& state) {
  const Plant& plant = layout.plant;
  std::vector<std::int64_t> kept(plant.crews.size());
  std::vector<std::pair<std::uint32_t, const CrewWait*>> by_crew;
  for (const CrewWait& wait : state.crew_waits) {
    kept[wait.kept_crew] += wait.kept;
    by_crew.emplace_back(wait.crew, &wait);
  }
  if (by_crew.empty()) return {};

  const Lists<const CrewWait*> keepers(plant.crews.size(), by_crew);
  std::vector<bool> serves(plant.crews.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) open.push_back(crew);
  while (!open.empty()) {
    const std::uint32_t crew = open.back();
    open.pop_back();
    if (serves[crew] || kept[crew] + state.first_claims[crew] > layout.flow.teams().largest_size(crew))
      continue;
    serves[crew] = true;
    for (const CrewWait* wait : keepers[crew]) {
      open.push_back(wait->kept_crew);
      kept[wait->kept_crew] -= wait->kept;
    }
  }

  const AllStations stations(plant);
  std::vector<std::string> waits;
  Micros last_wait = 0;
  for (const CrewWait& wait : state.crew_waits) {
    if (serves[wait.crew]) continue;
    const Station& station = stations[wait.position];
    std::string text = fmt::format("{} holds {} while it waits to be repaired by {}", station.name,
                                   plant.crews[wait.kept_crew].name, plant.crews[wait.crew].name);
    if (waits.empty() || waits.back() != text) waits.push_back(std::move(text));
    last_wait = std::max(last_wait, wait.since);
  }
  return {std::move(waits), last_wait, "A larger crew, or another one for repairs, would end it."};
}

}  // namespace simwarp::line
