#include "models/line/input/calendar.hpp"

#include <algorithm>
#include <map>

#include "models/line/plant/name_index.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

std::vector<Shift> joined_shifts(const Plant& plant) {
  NameIndex names;
  for (const Shift& shift : plant.shifts) names.add(shift.name());
  std::map<std::string, Shift> joined;
  const auto add = [&](const std::string& name, const std::string& owner) {
    if (name.find('+') == std::string::npos || names.look_up(name) != none || joined.contains(name)) return;
    at_place([&] { return fmt::format("{}: the shift {} of {}", plant.file, quote(name), quote(owner)); },
             [&] {
               std::vector<Shift> members;
               for (const std::string_view member : split(name, '+'))
                 members.push_back(plant.shifts[names.find(member, "a shift")]);
               joined.emplace(name, Shift(name, std::move(members)));
             });
  };
  for (const Station& station : plant.stations) add(station.details->shift, station.name);
  for (const Source& source : plant.sources) add(source.shift, source.name);
  for (const Pace& pace : plant.paces) add(pace.shift, pace.name);
  for (const Fleet& fleet : plant.fleets) add(fleet.shift, fleet.name);
  for (const Crew& crew : plant.crews) {
    for (const Crew::Staffing& staffing : crew.by_shift) add(staffing.shift, crew.name);
  }
  std::vector<Shift> shifts;
  shifts.reserve(joined.size());
  for (auto& entry : joined) shifts.push_back(std::move(entry.second));
  return shifts;
}

}  // namespace

void settle_calendar(Plant& plant) {
  std::erase_if(plant.shifts, [](const Shift& shift) { return shift.is_joined(); });
  if (!plant.shifts.empty()) std::ranges::move(joined_shifts(plant), std::back_inserter(plant.shifts));
  for (Shift& shift : plant.shifts) {
    if (plant.start)
      at_place([&] { return plant.file; }, [&] { shift.take_out_holidays(plant.holidays, *plant.start); });
  }
}

}  // namespace simwarp::line
