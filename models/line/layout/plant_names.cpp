#include "models/line/layout/plant_names.hpp"

#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

bool is_raw(std::string_view name) { return name.size() == 3 && lower(name) == "raw"; }

PlantNames::PlantNames(const Plant& plant)
    : supplies(plant.stations.size(),
               [&](std::uint32_t index) -> std::string_view { return plant.stations[index].name; }),
      stations(plant.stations.size()) {
  constexpr std::string_view reserved = "'raw' is the supply that is always there; choose another name";
  for_each_index(stations, [&, repeat = supplies.first_repeat()](std::uint32_t index) {
    const Station& station = plant.stations[index];
    if (is_raw(station.name)) refuse("{}: {}", place_of(plant, station), reserved);
    if (index == repeat) {
      refuse("{}: the name {} is already used in {} {}; every station needs its own",
             place_of(plant, station), quote(station.name), plant.stations_in_study ? "line" : "row",
             plant.stations[supplies.look_up_exactly(station.name)].row);
    }
  });
  const auto add = [&](std::string_view section, const std::string& name) {
    if (is_raw(name)) refuse("{}: {}.{}: {}", plant.file, section, name, reserved);
    if (supplies.add(name) != none) {
      refuse("{}: {}: {} also names a station, source or stock; each needs its own name", plant.file, section,
             quote(name));
    }
  };
  for (const Source& source : plant.sources) add("sources", source.name);
  for (const Stock& stock : plant.stocks) add("stocks", stock.name);
  for (const Crew& crew : plant.crews) crews.add(crew.name);
  for (const Shift& shift : plant.shifts) shifts.add(shift.name());
  for (const Pace& pace : plant.paces) paces.add(pace.name);
  for (const Fleet& fleet : plant.fleets) fleets.add(fleet.name);
}

std::uint32_t PlantNames::station(std::string_view name) {
  const std::uint32_t found = supplies.find(name, "a station");
  if (found >= stations) refuse("{} is a source or a stock, and must be a station", quote(name));
  return found;
}

std::string place_of(const Plant& plant, const Station& station) {
  return fmt::format("{}: {} {} ({})", plant.station_file, plant.stations_in_study ? "line" : "row",
                     station.row, printable(station.name));
}

std::string place_of(const Plant& plant, const Step& step) {
  return fmt::format("{}: row {}", plant.route_file, step.row);
}

std::string place_of(const Plant& plant, std::string_view section, std::string_view name) {
  return fmt::format("{}: {}.{}", plant.file, section, printable(name));
}

}  // namespace simwarp::line
