#include "models/line/load.hpp"

#include <algorithm>

#include "models/line/input/fields.hpp"
#include "models/line/input/files.hpp"
#include "models/line/input/station_table.hpp"
#include "models/line/input/study.hpp"
#include "models/line/input/text.hpp"
#include "models/line/layout/advice.hpp"
#include "models/line/layout/flow.hpp"

namespace simwarp::line {
namespace {

template <class Named>
Named* find_named(std::vector<Named>& all, std::string_view name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const Named& each) { return each.name == name; });
  return found == all.end() ? nullptr : &*found;
}

/// False if nothing called `owner` has such a key; `keys` then lists those that it has.
bool set_owned_field(Plant& plant, std::string_view owner, std::string_view key, std::string_view value,
                     Files& files, std::vector<std::string_view>& keys) {
  FieldSetter setter(plant.station_file, files);
  if (Station* station = find_named(plant.stations, owner)) {
    if (const auto column = Column::named(key, {}); column && column->key != "name") {
      setter.set(*station, *column, value);
      return true;
    }
    keys.assign(station_keys.begin() + 1, station_keys.end());
  }
  if (Stock* stock = find_named(plant.stocks, owner)) {
    if (const std::string_view known = known_key(key, stock_keys); !known.empty()) {
      FieldSetter(plant.file, files).set(*stock, known, value);
      return true;
    }
    keys.assign(stock_keys.begin(), stock_keys.end());
  }
  if (Crew* crew = find_named(plant.crews, owner)) {
    if (key_of(key) == "size") {
      crew->size = static_cast<std::uint32_t>(parse_count(value, 1, limits::count));
      return true;
    }
    keys.emplace_back("size");
  }
  if (Source* source = find_named(plant.sources, owner)) {
    if (key_of(key) == "every") {
      source->every = FieldSetter(plant.file, files).time(value);
      source->at = nullptr;
      return true;
    }
    keys.emplace_back("every");
  }
  return false;
}

void set_any_field(Plant& plant, std::string_view field, std::string_view value, Files& files) {
  if (key_of(field) == "wiplimit" || key_of(field) == "line.wiplimit") {
    plant.wip_limit = parse_limit(value, 1);
    return;
  }
  // Names may hold dots, so try each one as the divide.
  std::vector<std::string_view> keys;
  for (std::size_t dot = field.find('.'); dot != std::string_view::npos; dot = field.find('.', dot + 1)) {
    if (set_owned_field(plant, trim(field.substr(0, dot)), field.substr(dot + 1), value, files, keys)) return;
  }
  if (!keys.empty()) refuse("there is no such field; there are {}", list_of(keys));
  refuse("{} has no station, stock, crew or source {}; write such as {}.buffer_after, or wip_limit",
         plant.file, quote(field.substr(0, field.rfind('.'))),
         plant.stations.empty() ? "weld" : printable(plant.stations[0].name));
}

}  // namespace

LoadedPlant load_plant(const std::string& file) {
  LoadedPlant loaded;
  Plant& plant = loaded.plant;
  Files files;
  plant.file = file;
  if (lower(file).ends_with(".toml")) {
    at_place([&] { return file; }, [&] { read_study(files.read(file, limits::study_bytes), plant, files); });
  } else {
    plant.station_file = file;
  }
  if (!plant.stations_in_study) {
    const std::string& table = plant.station_file;
    plant.stations =
        at_place([&] { return printable(table); },
                 [&] { return read_station_table(files.read(table, limits::table_bytes, "stations"), table, files); });
  }
  loaded.warnings = files.warnings();
  for (std::string& warning : check_plant(plant)) loaded.warnings.push_back(std::move(warning));
  loaded.files = files.paths();
  loaded.fingerprint = files.fingerprint();
  return loaded;
}

NotesOnInput set_field(Plant& plant, std::string_view field, std::string_view value) {
  Files files;
  at_place([&] { return printable(field); }, [&] { set_any_field(plant, trim(field), trim(value), files); });
  return {files.paths(), files.warnings()};
}

std::vector<std::string> check_plant(const Plant& plant) { return advice_on(plant, Flow(plant)); }

}  // namespace simwarp::line
