#include "models/line/input/wildcards.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "models/tables/text.hpp"

namespace simwarp::line {

// Each piece between two stars is taken at its first place, which leaves most room for the others.
bool fits_pattern(std::string_view name, std::string_view pattern) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const std::size_t place = name.find(pattern.substr(0, star));
    if (place == std::string_view::npos) return false;
    name.remove_prefix(place + star);
    pattern.remove_prefix(star + 1);
  }
  return name.ends_with(pattern);
}

std::vector<Station*> stations_fitting(Plant& plant, std::string_view pattern, std::string_view key) {
  std::vector<Station*> stations;
  for (Station& station : plant.stations) {
    if (fits_pattern(station.name, pattern)) stations.push_back(&station);
  }
  const auto never_fails = [](const Station* station) { return !station->mtbf; };
  if (key_of(key) == "mttr" && !std::ranges::all_of(stations, never_fails))
    std::erase_if(stations, never_fails);
  return stations;
}

std::vector<std::string> owners_fitting(const Plant& plant, std::string_view pattern) {
  std::set<std::string> names;
  const auto add = [&](const auto& all, auto name_of) {
    for (const auto& each : all) {
      if (fits_pattern(std::invoke(name_of, each), pattern)) names.emplace(std::invoke(name_of, each));
    }
  };
  add(plant.stocks, &Stock::name);
  add(plant.crews, &Crew::name);
  add(plant.sources, &Source::name);
  add(plant.paces, &Pace::name);
  add(plant.carriers, &Carrier::name);
  add(plant.fleets, &Fleet::name);
  add(plant.shifts, &Shift::name);
  add(plant.products, &Product::name);
  return {names.begin(), names.end()};
}

std::vector<std::string> keys_fitting(const Plant& plant, std::string_view owner, std::string_view key) {
  const std::size_t dot = key.find('.');
  const std::string kind = dot == std::string_view::npos ? "" : key_of(key.substr(0, dot));
  if (!has_wildcard(key) || (kind != "cycle" && kind != "size")) return {std::string(key)};
  std::vector<std::string> keys;
  const auto add = [&](const std::string& name) {
    if (fits_pattern(name, key.substr(dot + 1))) keys.push_back(kind + '.' + name);
  };
  if (kind == "cycle") {
    for (const Product& product : plant.products) add(product.name);
  } else if (const auto crew = std::ranges::find(plant.crews, owner, &Crew::name);
             crew != plant.crews.end()) {
    for (const Crew::Staffing& staffing : crew->by_shift) add(staffing.shift);
  }
  return std::ranges::find(keys, key) != keys.end() ? std::vector{std::string(key)} : keys;
}

}  // namespace simwarp::line
