#include "models/tables/timestamps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

// Within these, a double counts every microsecond since 1970.
constexpr int first_year = 1900;
constexpr int last_year = 2200;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string_view take_run(std::string_view& rest, bool (*belongs)(char)) {
  const auto size =
      static_cast<std::size_t>(std::find_if_not(rest.begin(), rest.end(), belongs) - rest.begin());
  const std::string_view run = rest.substr(0, size);
  rest.remove_prefix(size);
  return run;
}

/// The character taken, or 0.
char take_mark(std::string_view& rest, std::string_view marks) {
  if (rest.empty() || marks.find(rest.front()) == std::string_view::npos) return 0;
  const char mark = rest.front();
  rest.remove_prefix(1);
  return mark;
}

int value_of_digits(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

/// From 1, or 0 if it is no month's name or the start of one.
int month_named(std::string_view word) {
  static constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                           "may",       "june",     "july",     "august",
                                                           "september", "october",  "november", "december"};
  if (word.size() < 3 || word.size() > 9) return 0;
  const std::string start = lower(word);
  const auto* found = std::find_if(months.begin(), months.end(),
                                   [&](std::string_view name) { return name.starts_with(start); });
  return found == months.end() ? 0 : static_cast<int>(found - months.begin()) + 1;
}

struct WrittenDate {
  int year = 0;
  int month = 0;
  int day = 0;
  bool may_swap = false;  // the day was written first, and may be the month
  bool may_turn = false;  // it may be the year too, as that has only two digits
};

int in_century(int year) { return year + (year < 70 ? 2000 : 1900); }

int year_of(std::string_view digits) {
  return digits.size() == 4 ? value_of_digits(digits) : in_century(value_of_digits(digits));
}

bool is_year(std::string_view digits) { return digits.size() == 4 || digits.size() == 2; }
bool is_day_or_month(std::string_view digits) { return digits.size() == 1 || digits.size() == 2; }

/// "2 Mar 2026", "2-Mar-26" or "March 2, 2026".
std::optional<WrittenDate> take_date_with_name(std::string_view& rest) {
  const auto skip_marks = [&] {
    while (take_mark(rest, " ,.-/") != 0) {
    }
  };
  std::string_view days = take_run(rest, is_digit);
  if (!days.empty()) skip_marks();
  const int month = month_named(take_run(rest, is_letter));
  if (month == 0) return std::nullopt;
  skip_marks();
  if (days.empty()) {
    days = take_run(rest, is_digit);
    skip_marks();
  }
  const std::string_view year = take_run(rest, is_digit);
  if (!is_day_or_month(days) || !is_year(year)) return std::nullopt;
  return WrittenDate{year_of(year), month, value_of_digits(days)};
}

std::optional<WrittenDate> take_date_in_digits(std::string_view& rest) {
  const std::string_view first = take_run(rest, is_digit);
  if (first.size() == 8 && rest.starts_with('T')) {
    return WrittenDate{year_of(first.substr(0, 4)), value_of_digits(first.substr(4, 2)),
                       value_of_digits(first.substr(6))};
  }
  const char mark = take_mark(rest, "-/.");
  const std::string_view middle = take_run(rest, is_digit);
  if (mark == 0 || take_mark(rest, "-/.") != mark || !is_day_or_month(middle)) return std::nullopt;
  const std::string_view last = take_run(rest, is_digit);
  if (first.size() == 4 && is_day_or_month(last))
    return WrittenDate{year_of(first), value_of_digits(middle), value_of_digits(last)};
  if (!is_day_or_month(first) || !is_year(last)) return std::nullopt;
  // Nobody writes the month first with dots.
  return WrittenDate{year_of(last), value_of_digits(middle), value_of_digits(first), mark != '.',
                     first.size() == 2 && last.size() == 2};
}

std::optional<WrittenDate> take_date(std::string_view& rest) {
  const std::string_view all = rest;
  if (const auto date = take_date_in_digits(rest)) return date;
  rest = all;
  return take_date_with_name(rest);
}

std::chrono::year_month_day read_as(const WrittenDate& date, DateOrder reading) {
  const auto civil = [](int year, int month, int day_of_month) {
    return std::chrono::year(year) / month / day_of_month;
  };
  if (reading == DateOrder::year_first) return civil(in_century(date.day), date.month, date.year % 100);
  return reading == DateOrder::month_first ? civil(date.year, date.day, date.month)
                                           : civil(date.year, date.month, date.day);
}

/// Those under which it is a day of the calendar.
DateOrder readings_of(const WrittenDate& date) {
  unsigned fitting = 0;
  const auto add_if = [&](bool is_possible, DateOrder reading) {
    if (is_possible && read_as(date, reading).ok()) fitting |= static_cast<unsigned>(reading);
  };
  add_if(true, DateOrder::day_first);
  add_if(date.may_swap, DateOrder::month_first);
  add_if(date.may_turn, DateOrder::year_first);
  return static_cast<DateOrder>(fitting);
}

std::string text_of_day(std::chrono::year_month_day date) {
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

Micros take_fraction_of_second(std::string_view& rest) {
  if (rest.size() < 2 || !is_digit(rest[1]) || take_mark(rest, ".,") == 0) return 0;
  const std::string_view digits = take_run(rest, is_digit).substr(0, 9);
  return std::round(value_of_digits(digits) * second / std::pow(10, digits.size()));
}

/// The hour that "6 PM" means. It takes nothing unless AM or PM follows.
std::optional<int> take_half_of_day(std::string_view& rest, int hours) {
  std::string_view after = trim(rest);
  std::string word = lower(take_run(after, [](char c) { return is_letter(c) || c == '.'; }));
  std::erase(word, '.');
  if (word != "am" && word != "pm") return hours;
  rest = after;
  if (hours < 1 || hours > 12) return std::nullopt;
  return hours % 12 + (word == "pm" ? 12 : 0);
}

std::optional<Micros> take_clock_time(std::string_view& rest, bool may_lack_colons) {
  std::string_view hours = take_run(rest, is_digit);
  std::string_view minutes;
  std::string_view seconds = "00";
  if (may_lack_colons && (hours.size() == 4 || hours.size() == 6)) {
    if (hours.size() == 6) seconds = hours.substr(4);
    minutes = hours.substr(2, 2);
    hours = hours.substr(0, 2);
  } else if (take_mark(rest, ":") != 0) {
    minutes = take_run(rest, is_digit);
    if (take_mark(rest, ":") != 0) {
      seconds = take_run(rest, is_digit);
    } else if (rest.starts_with('.')) {
      return std::nullopt;  // "1:30.5" is minutes and seconds
    }
  }
  if (!is_day_or_month(hours) || minutes.size() != 2 || seconds.size() != 2) return std::nullopt;
  const Micros fraction = take_fraction_of_second(rest);
  const std::optional<int> of_day = take_half_of_day(rest, value_of_digits(hours));
  if (!of_day || value_of_digits(minutes) > 59 || value_of_digits(seconds) > 60) return std::nullopt;
  const Micros time =
      *of_day * hour + value_of_digits(minutes) * minute + value_of_digits(seconds) * second + fraction;
  return time <= day ? std::optional(time) : std::nullopt;
}

std::optional<Micros> zone_in(std::string_view text) {
  const std::string name = lower(take_run(text, is_letter));
  if (!name.empty() && name != "z" && name != "utc" && name != "gmt") return std::nullopt;
  if (text.empty()) return 0;
  const char sign = take_mark(text, "+-");
  std::string_view hours = take_run(text, is_digit);
  std::string_view minutes = "00";
  if (hours.size() == 4) {
    minutes = hours.substr(2);
    hours = hours.substr(0, 2);
  } else if (take_mark(text, ":") != 0) {
    minutes = take_run(text, is_digit);
  }
  if (sign == 0 || !text.empty() || !is_day_or_month(hours) || minutes.size() != 2) return std::nullopt;
  if (value_of_digits(hours) > 14 || value_of_digits(minutes) > 59) return std::nullopt;
  return (sign == '-' ? -1 : 1) * (value_of_digits(hours) * hour + value_of_digits(minutes) * minute);
}

Micros midnight_of(const WrittenDate& date, DateOrder order, std::string_view text) {
  const DateOrder possible = date.may_swap || date.may_turn ? readings_of(date) & order : readings_of(date);
  if (possible == DateOrder::impossible) refuse("{} is not a day of the calendar", quote(text));
  const bool is_settled = std::has_single_bit(static_cast<unsigned>(possible));
  const auto civil = read_as(date, is_settled ? possible : readings_in(possible).front());
  for (const DateOrder other : is_settled ? std::vector<DateOrder>() : readings_in(possible)) {
    if (read_as(date, other) == civil) continue;
    refuse("{} is ambiguous, as {} may come first; write {} or {}", quote(text),
           other == DateOrder::year_first ? "the year or the day" : "the day or the month",
           text_of_day(civil), text_of_day(read_as(date, other)));
  }
  if (date.year < first_year || date.year > last_year)
    refuse("{} is not in the years {} to {}", quote(text), first_year, last_year);
  return static_cast<double>(std::chrono::sys_days(civil).time_since_epoch().count()) * day;
}

}  // namespace

std::vector<DateOrder> readings_in(DateOrder order) {
  std::vector<DateOrder> readings;
  for (const DateOrder each : {DateOrder::day_first, DateOrder::month_first, DateOrder::year_first}) {
    if ((order & each) == each) readings.push_back(each);
  }
  return readings;
}

bool looks_like_date(std::string_view text) {
  text = trim(text);
  return take_date(text).has_value();
}

DateOrder date_order_in(std::string_view text) {
  text = trim(text);
  const auto date = take_date_in_digits(text);
  const bool says_nothing =
      !date || !(date->may_swap || date->may_turn) || readings_of(*date) == DateOrder::impossible;
  return says_nothing ? DateOrder::unknown : readings_of(*date);
}

DateOrder date_order_of(const std::vector<std::string_view>& cells) {
  DateOrder known = DateOrder::unknown;
  std::string_view proof;
  for (const std::string_view cell : cells) {
    const DateOrder left = known & date_order_in(cell);
    if (left == known) continue;
    if (left == DateOrder::impossible) {
      refuse("{} and {} put the day and the month in different orders; write dates as 2026-03-31",
             quote(proof), quote(cell));
    }
    known = left;
    proof = cell;
  }
  return known;
}

Timestamp read_timestamp(std::string_view text, DateOrder order) {
  text = trim(text);
  std::string_view rest = text;
  const auto date = take_date(rest);
  if (!date) refuse("{} is not a date; write one such as 2026-03-02 or 2026-03-02 06:00", quote(text));
  Timestamp stamp{midnight_of(*date, order, text), std::nullopt};
  if (rest.empty()) return stamp;
  const char mark = take_mark(rest, "Tt,_");
  rest = trim(rest);
  const auto time = take_clock_time(rest, mark == 'T');
  if (!time) refuse("{} has no valid time after its date; write one such as 06:00 or 18:00:30", quote(text));
  stamp.on_clock += *time;
  rest = trim(rest);
  if (rest.empty()) return stamp;
  stamp.zone = zone_in(rest);
  if (!stamp.zone) refuse("{} ends in {}; write a zone as Z or +01:00, or none", quote(text), quote(rest));
  return stamp;
}

std::optional<Micros> clock_time_in(std::string_view text) {
  text = trim(text);
  const auto time = take_clock_time(text, false);
  return text.empty() ? time : std::nullopt;
}

}  // namespace simwarp::tables
