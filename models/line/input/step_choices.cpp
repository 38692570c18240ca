#include "models/line/input/step_choices.hpp"

#include <algorithm>
#include <map>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// A | inside brackets, as in a condition of samples(), divides nothing.
std::vector<std::string_view> alternatives_in(std::string_view value) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t place = 0; place <= value.size(); ++place) {
    const char c = place < value.size() ? value[place] : '|';
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c != '|' || (depth > 0 && place < value.size())) continue;
    pieces.push_back(trim(value.substr(start, place - start)));
    start = place + 1;
  }
  return pieces;
}

auto step_at(std::vector<Step>& route, std::size_t place) {
  return route.begin() + static_cast<std::ptrdiff_t>(place);
}

void resize(std::vector<Step>& route, StepRow& row, std::size_t size) {
  if (size > limits::choices) refuse("it has more than {} stations, which is the limit", limits::choices);
  Step more = route[row.end - 1];
  more.is_alternative = true;
  if (size > row.size()) route.insert(step_at(route, row.end), size - row.size(), more);
  if (size < row.size()) route.erase(step_at(route, row.first + size), step_at(route, row.end));
  row.end = row.first + size;
}

}  // namespace

void set_in_row(std::vector<Step>& route, StepRow row, std::string_view key, const Entry& entry) {
  const bool may_differ = key == "station" || key == "send" || holds_of(key) != Holds::other;
  std::vector<std::string_view> values = may_differ ? alternatives_in(entry.value) : std::vector{entry.value};
  if (key == "station" && std::ranges::count(values, "") > 0) values = {entry.value};
  if (key == "station") resize(route, row, values.size());
  if (values.size() > 1 && (values.size() != row.size() || std::ranges::count(values, "") > 0))
    refuse("{} must have one value, or one for each station, and the step has {}", quote(entry.value),
           row.size());
  for (std::size_t place = 0; place < row.size(); ++place)
    set_in_step(route[row.first + place], key,
                {values[values.size() > 1 ? place : 0], entry.notation, entry.times});
}

void keep_whole_names(Plant& plant) {
  const auto key_for = [](std::string_view name) {
    std::string key;
    for (const std::string_view piece : alternatives_in(name)) key += lower(piece) + '|';
    return key;
  };
  std::map<std::string, std::string_view> names;
  for (const Station& station : plant.has_routes() ? std::span(plant.stations) : std::span<Station>()) {
    if (station.name.find('|') != std::string::npos) names.emplace(key_for(station.name), station.name);
  }
  if (names.empty()) return;
  for (Product& product : plant.products) {
    for (std::size_t place = 0; place < product.route.size();) {
      StepRow row = product.row_at(place);
      std::string key;
      for (std::size_t each = row.first; each < row.end; ++each)
        key += lower(product.route[each].station) + '|';
      if (const auto whole = names.find(key); whole != names.end()) {
        resize(product.route, row, 1);
        product.route[place].station = whole->second;
      }
      place = row.end;
    }
  }
}

}  // namespace simwarp::line
