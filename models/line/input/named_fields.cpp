#include "models/line/input/named_fields.hpp"

#include <algorithm>
#include <ranges>

#include "models/line/input/shift_keys.hpp"
#include "models/line/input/step_choices.hpp"
#include "models/line/input/study_keys.hpp"
#include "models/line/input/wildcards.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

template <class Named>
Named* find_named(std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find_if(all, [&](const Named& each) { return each.name == name; });
  return found == all.end() ? nullptr : &*found;
}

class FieldFinder {
 public:
  FieldFinder(Plant& plant, std::string_view value, Files& files)
      : plant_(plant),
        files_(files),
        value_(value),
        setter_(plant, files),
        station_times_(plant.station_file, files) {}

  void set(std::string_view field) {
    const std::string_view bare = lower(field).starts_with("line.") ? field.substr(5) : field;
    if (const auto key = known_key(bare, line_fields); !key.empty()) {
      setter_.set_line(key, node());
      return;
    }
    // Names may hold dots, so try each one as the divide.
    for (std::size_t dot = field.find('.'); dot != std::string_view::npos; dot = field.find('.', dot + 1)) {
      if (set_owned(trim(field.substr(0, dot)), field.substr(dot + 1))) return;
    }
    if (has_wildcard(field)) {
      if (set_all_fitting(field)) return;
      if (keys_.empty() || looks_like_field(field))
        refuse("nothing in {} fits this name; a * stands for any text, as in {}*.cycle", plant_.file,
               plant_.stations.empty() ? "weld" : printable(plant_.stations[0].name));
    }
    if (!keys_.empty())
      refuse("there is no such field; there are {}{}", list_of(keys_),
             hint_for(field.substr(field.rfind('.') + 1), keys_));
    refuse(
        "{} has no station, stock, crew, source, shift, product, pace, carrier or vehicle {}; write such as "
        "{}.buffer_after, or wip_limit or mix",
        plant_.file, quote(field.substr(0, field.rfind('.'))),
        plant_.stations.empty() ? "weld" : printable(plant_.stations[0].name));
  }

 private:
  /// The value as it would stand in a study.
  const toml::node& node() {
    const bool is_toml = value_.starts_with('[') || value_.starts_with('{');
    holder_ = is_toml ? parse_toml("value = " + value_) : toml::table{{"value", value_}};
    return *holder_.get("value");
  }

  /// Which of `known` it is. If none, they are kept for the message.
  std::string_view key_among(std::string_view typed, std::span<const std::string_view> known) {
    const std::string_view key = known_key(typed, known);
    if (key.empty() && std::ranges::search(keys_, known).empty())
      keys_.insert(keys_.end(), known.begin(), known.end());
    return key;
  }

  template <class Thing>
  bool set_key(Thing* thing, std::string_view typed, std::span<const std::string_view> known) {
    const std::string_view key = thing != nullptr ? key_among(typed, known) : "";
    if (!key.empty()) setter_.set(*thing, key, node());
    return !key.empty();
  }

  bool set_all_fitting(std::string_view field) {
    is_pattern_ = true;
    bool has_set = false;
    for (std::size_t dot = field.find('.'); dot != std::string_view::npos && !has_set;
         dot = field.find('.', dot + 1)) {
      const std::string_view pattern = trim(field.substr(0, dot));
      const std::string_view key = field.substr(dot + 1);
      const std::vector<Station*> stations = stations_fitting(plant_, pattern, key);
      for (const std::string& each : keys_fitting(plant_, {}, key)) {
        for (Station* station : stations) {
          has_set |=
              at_place([&] { return printable(station->name); }, [&] { return set_station(station, each); });
        }
      }
      for (const std::string& owner : owners_fitting(plant_, pattern)) {
        for (const std::string& each : keys_fitting(plant_, owner, key)) has_set |= set_in_study(owner, each);
      }
    }
    return has_set;
  }

  bool set_owned(std::string_view owner, std::string_view key) {
    if (keys_fitting(plant_, owner, key) != std::vector{std::string(key)}) return false;
    return set_station(find_named(plant_.stations, owner), key) || set_in_study(owner, key);
  }

  bool set_in_study(std::string_view owner, std::string_view key) {
    return set_key(find_named(plant_.stocks, owner), key, stock_keys) ||
           set_crew(find_named(plant_.crews, owner), key) ||
           set_source(find_named(plant_.sources, owner), key) ||
           set_key(find_named(plant_.paces, owner), key, pace_keys) ||
           set_key(find_named(plant_.carriers, owner), key, carrier_keys) ||
           set_key(find_named(plant_.fleets, owner), key, fleet_keys) || set_shift(owner, key) ||
           set_key(find_named(plant_.products, owner), key, product_keys) ||
           set_steps(find_named(plant_.products, owner), key);
  }

  bool set_station(Station* station, std::string_view key) {
    if (station == nullptr) return false;
    const auto column = Column::named(key, {});
    if (!column || column->key == "name") {
      keys_.assign(station_keys().begin() + 1, station_keys().end());
      return false;
    }
    column->set(*station, value_, station_times_);
    return true;
  }

  bool set_crew(Crew* crew, std::string_view key) {
    if (crew == nullptr || !lower(key).starts_with("size.")) return set_key(crew, key, crew_keys);
    StudySetter::set_staffing(*crew, key.substr(5), value_);
    return true;
  }

  bool set_source(Source* source, std::string_view key) {
    if (source != nullptr && !known_key(key, std::span(source_keys).first<4>()).empty()) {
      // One way replaces another.
      *source = {
          .name = source->name, .mix = source->mix, .shift = source->shift, .at_column = source->at_column};
    }
    return set_key(source, key, source_keys);
  }

  bool set_shift(std::string_view owner, std::string_view typed) {
    const auto shift = std::ranges::find_if(
        plant_.shifts, [&](const Shift& each) { return each.name() == owner && !each.is_joined(); });
    const std::string_view key = shift != plant_.shifts.end() ? key_among(typed, shift_keys) : "";
    if (key.empty()) return false;
    Shift::Pattern pattern = shift->pattern();
    set_shift_key(pattern, key, node());
    *shift = shift_of(shift->name(), pattern);
    if (plant_.start) shift->start_at(*plant_.start);
    return true;
  }

  /// STEP.KEY, where STEP is a step's name, or else its number, or else the station of one or more.
  bool set_steps(Product* product, std::string_view field) {
    const std::size_t dot = field.rfind('.');
    if (product == nullptr || dot == std::string_view::npos) return false;
    const std::string_view key = key_among(field.substr(dot + 1), step_keys().subspan(1));
    if (key.empty()) return false;
    const std::string_view wanted = trim(field.substr(0, dot));
    std::vector<Step>& route = product->route;
    std::array<std::vector<StepRow>, 3> found;
    const auto fits = [&](const std::string& name) {
      return is_pattern_ ? fits_pattern(name, wanted) : name == wanted;
    };
    for (std::size_t index = 0, number = 0; index < route.size(); ++index) {
      const Step& step = route[index];
      const bool is_own = key != "station" && key != "send" && key != "visit";  // of one station of a choice
      const StepRow row = step.is_alternative ? StepRow{index, index + 1} : product->row_at(index);
      const bool fits_any = is_pattern_ && has_wildcard(wanted) && fits(step.station);
      if (!step.is_alternative && (fits_any || fits(step.name))) found[0].push_back(row);
      if (!step.is_alternative && fits(std::to_string(++number))) found[1].push_back(row);
      if (fits(step.station)) found[2].push_back(is_own ? StepRow{index, index + 1} : product->row_at(index));
    }
    const auto steps = std::ranges::find_if(found, [](const auto& each) { return !each.empty(); });
    if (steps == found.end() && (is_pattern_ || has_wildcard(wanted))) return false;
    if (steps == found.end())
      refuse("{} has no step {}; write a step's name, its number or its station", quote(product->name),
             quote(wanted));
    TimeReader times(plant_.route_file, files_);
    steps->erase(std::ranges::unique(*steps, {}, &StepRow::first).begin(), steps->end());
    for (const StepRow row : *steps | std::views::reverse) set_in_row(route, row, key, {value_, {}, times});
    if (route.size() > limits::route_steps)
      refuse("the route has more than {} steps, which is the limit", limits::route_steps);
    return true;
  }

  Plant& plant_;
  Files& files_;
  std::string value_;
  StudySetter setter_;
  TimeReader station_times_;
  bool is_pattern_ = false;
  toml::table holder_;
  std::vector<std::string_view> keys_;
};

}  // namespace

void set_named_field(Plant& plant, std::string_view field, std::string_view value, Files& files) {
  FieldFinder(plant, value, files).set(field);
}

bool is_field_of(const Stock& stock, std::string_view field) {
  const std::size_t dot = field.rfind('.');
  return fits_pattern(stock.name, trim(field.substr(0, dot))) &&
         !known_key(field.substr(dot + 1), stock_keys).empty();
}

bool looks_like_field(std::string_view text) {
  using Keys = std::span<const std::string_view>;
  if (!known_key(text, line_fields).empty()) return true;
  const std::vector<std::string_view> parts = split(text, '.');
  return std::any_of(parts.begin() + (parts.empty() ? 0 : 1), parts.end(), [](std::string_view part) {
    const auto has_part = [&](Keys keys) { return !known_key(part, keys).empty(); };
    return std::ranges::any_of(std::initializer_list<Keys>{line_keys, station_keys(), step_keys(), stock_keys,
                                                           crew_keys, source_keys, pace_keys, carrier_keys,
                                                           fleet_keys, shift_keys, product_keys},
                               has_part);
  });
}

}  // namespace simwarp::line
