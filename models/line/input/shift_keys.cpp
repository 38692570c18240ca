#include "models/line/input/shift_keys.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/timestamps.hpp"
#include "models/tables/values.hpp"

namespace simwarp::line {
namespace {

/// [["6h", "14h"]], or as on a command line, "6:00-10:00 + 10:30-14:00".
Shift::Periods read_on_periods(const toml::node& node) {
  Shift::Periods on;
  const auto add = [&](const std::vector<std::string>& pair) {
    if (pair.size() != 2) refuse(R"(write pairs of start and end, such as [["6h", "14h"]])");
    on.emplace_back(parse_time_of_day(pair[0]), parse_time_of_day(pair[1]));
  };
  if (const auto* list = node.as_array()) {
    for (const toml::node& item : *list) {
      std::vector<std::string> pair;
      if (item.is_array()) {
        for (const toml::node& time : *item.as_array()) pair.push_back(text_of(time));
      }
      add(pair);
    }
    return on;
  }
  const std::string text = text_of(node);
  for (const std::string_view span : split(text, '+')) {
    const std::vector<std::string_view> pair = split(span, '-');
    add({pair.begin(), pair.end()});
  }
  return on;
}

int weekday_named(std::string_view name) {
  static constexpr auto weekdays = std::to_array<std::string_view>(
      {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
  for (std::size_t index = 0; index < weekdays.size(); ++index) {
    if (name.size() > 1 && weekdays[index].starts_with(lower(name))) return static_cast<int>(index);
  }
  refuse(R"({} is not a weekday; write such as "mon-fri" or ["sat", "sun"])", quote(name));
}

std::vector<int> read_weekdays(const toml::node& node) {
  std::string text = text_of_list(node);
  std::ranges::replace(text, '+', ',');
  std::set<int> days;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> ends = split(item, '-');
    const int last = weekday_named(ends.back());
    for (int weekday = weekday_named(ends.front()); weekday != last; weekday = (weekday + 1) % 7)
      days.insert(weekday);
    days.insert(last);
  }
  return {days.begin(), days.end()};
}

std::string as_typed(Micros time) {
  std::string text = format_duration(time);
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::vector<Micros> read_holidays(const toml::node& node) {
  std::string text = text_of_list(node);
  std::ranges::replace_if(
      text, [](char c) { return c == '+' || c == ';'; }, ',');
  std::vector<std::string_view> ends;  // two for each item
  for (const std::string_view item : split(text, ',')) {
    if (item.empty() || lower(item) == "none") continue;
    const std::size_t dots = item.find("..");
    ends.push_back(trim(item.substr(0, dots)));
    ends.push_back(dots == std::string_view::npos ? item : trim(item.substr(dots + 2)));
  }
  const DateOrder order = date_order_of(ends);
  const auto date_in = [order](std::string_view date) {
    const Micros moment = read_timestamp(date, order).on_clock;
    if (time_of_day(moment) != 0)
      refuse("{} has a time; a holiday is a whole date, such as 2026-04-03", quote(date));
    return moment;
  };
  std::set<Micros> dates;
  for (std::size_t place = 0; place < ends.size(); place += 2) {
    const double days = (date_in(ends[place + 1]) - date_in(ends[place])) / day;
    if (days < 0) refuse("{} is before {}", quote(ends[place + 1]), quote(ends[place]));
    if (static_cast<double>(dates.size()) + days >= limits::holidays)
      refuse("the limit is {} holidays", limits::holidays);
    for (int later = 0; later <= days; ++later) dates.insert(date_in(ends[place]) + later * day);
  }
  return {dates.begin(), dates.end()};
}

void set_shift_key(Shift::Pattern& pattern, std::string_view key, const toml::node& node) {
  if (key == "period") pattern.period = parse_time_of_day(text_of(node));
  if (key == "on") pattern.on = read_on_periods(node);
  if (key == "days") pattern.days = read_weekdays(node);
  if (key == "holidays") pattern.holidays = read_holidays(node);
}

Shift shift_of(std::string name, const Shift::Pattern& pattern) {
  if (pattern.on.empty()) refuse(R"(the shift is never on; write such as on = [["6h", "14h"]])");
  if (!pattern.days.empty() && pattern.period != day) refuse("with days, the period is a day; leave it out");
  for (const auto& [start, end] : pattern.on) {
    if (start >= pattern.period || end > pattern.period || start == end) {
      refuse("{} to {} must be two different times within the period of {}", as_typed(start), as_typed(end),
             format_duration(pattern.period));
    }
  }
  const auto is_hours_as_seconds = [](const auto& span) {
    return std::max(span.first, span.second) <= 24 * second;
  };
  if (pattern.period == day && std::ranges::all_of(pattern.on, is_hours_as_seconds)) {
    refuse(
        R"(it is on for only seconds of a day; a bare number is seconds, so write hours as "6h" or "6:00")");
  }
  Shift shift(std::move(name), pattern.period, pattern.on, pattern.days);
  shift.set_holidays(pattern.holidays);
  return shift;
}

}  // namespace simwarp::line
