#include "models/tables/values.hpp"

#include <simwarp/experiments.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/cells.hpp"

namespace simwarp::tables {
namespace {

/// Where the digits, points and commas from `start` on end.
std::size_t end_of_digits(std::string_view text, std::size_t start) {
  while (start < text.size() && (is_digit(text[start]) || text[start] == '.' || text[start] == ',')) ++start;
  return start;
}

/// Whether this is like "1,234" or "12.345.678", with `mark` between groups of three digits.
bool is_grouped(std::string_view digits, char mark) {
  const std::size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i >= first && (i - first) % 4 == 0 ? digits[i] != mark : !is_digit(digits[i])) return false;
  }
  return true;
}

/// Rewrites digits and marks with a decimal point and no grouping. What makes no sense is left as it is.
std::string with_decimal_point(std::string_view digits, std::string_view text, const Notation& notation) {
  std::string plain(digits);
  const std::size_t last = digits.find_last_of(".,");
  if (last == std::string_view::npos) return plain;
  const char mark = digits[last];
  const char other = mark == '.' ? ',' : '.';
  if (digits.find(mark) != last) {
    if (is_grouped(digits, mark)) std::erase(plain, mark);
    return plain;
  }
  if (is_grouped(digits.substr(0, last), other)) {
    std::erase(plain, other);
  } else if (mark == ',' && notation.comma_groups && is_grouped(digits, mark)) {
    std::erase(plain, mark);
  } else if (is_grouped(digits, mark) && !(mark == '.' ? notation.trusts_point : notation.trusts_comma)) {
    refuse("{} is ambiguous, as '{}' may mark decimals or thousands; write {}{} or {}0", quote(text), mark,
           digits.substr(0, last), digits.substr(last + 1), digits);
  }
  std::replace(plain.begin(), plain.end(), mark, '.');
  return plain;
}

/// Where the next three digits of "1 234" or "1'234" start, if a gap at `gap` leads to them; otherwise 0.
std::size_t next_digit_group(std::string_view text, std::size_t gap) {
  for (const std::string_view mark : {" ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"}) {
    const std::size_t group = gap + mark.size();
    if (text.substr(gap).starts_with(mark) &&
        std::min(text.find_first_not_of("0123456789", group), text.size()) == group + 3) {
      return group;
    }
  }
  return 0;
}

/// Takes a number off the front of `rest`, which is part of `text`.
std::optional<double> take_number(std::string_view& rest, std::string_view text, const Notation& notation) {
  const bool negative = rest.starts_with('-');
  const std::size_t start = negative || rest.starts_with('+') ? 1 : 0;
  std::size_t end = end_of_digits(rest, start);
  std::string digits(rest.substr(start, end - start));
  while (digits.find_first_of(".,") == std::string::npos && !digits.empty()) {
    const std::size_t group = next_digit_group(rest, end);
    if (group == 0) break;
    end = end_of_digits(rest, group);
    digits += rest.substr(group, end - group);
  }
  std::string plain = with_decimal_point(digits, text, notation);
  if (end < rest.size() && (rest[end] == 'e' || rest[end] == 'E')) {
    const std::size_t exponent = end;
    end = std::min(rest.find_first_not_of("0123456789+-", end + 1), rest.size());
    plain += rest.substr(exponent, end - exponent);
  }
  double value = 0;
  const auto [stop, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error != std::errc() || stop != plain.data() + plain.size()) return std::nullopt;
  rest = trim(rest.substr(end));
  return negative && value != 0 ? -value : value;
}

std::optional<double> only_number(std::string_view text, const Notation& notation) {
  std::string_view rest = trim(text);
  check_cell(rest);
  const auto value = take_number(rest, text, notation);
  return rest.empty() ? value : std::nullopt;
}

/// As pandas and Python write a span: "0 days 00:00:50", "1 day, 2:00:00". Otherwise 0.
std::size_t start_of_clock_after_days(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return 0;
  const std::size_t clock = text.rfind(' ', colon) + 1;
  const std::string days = lower(text.substr(0, clock));
  return days.find("day") != std::string::npos || days.ends_with("d ") ? clock : 0;
}

double microseconds_of(std::string_view text, const Notation& notation) {
  const auto take = [&](std::string_view& rest, bool is_in_clock_time) {
    return take_number(rest, text, is_in_clock_time ? Notation{.trusts_comma = true} : notation);
  };
  const auto read = [&](std::string_view piece) {
    return parse_microseconds(piece, {.unit = notation.unit, .take_number = take, .trim = trim});
  };
  try {
    const std::size_t clock = start_of_clock_after_days(text);
    if (clock == 0) return read(text);
    return read(text.substr(0, text.find_last_not_of(", ", clock - 1) + 1)) + read(text.substr(clock));
  } catch (const DurationError& error) {
    refuse("{} {}", quote(text), printable(error.what()));
  }
}

}  // namespace

char decimal_mark_in(std::string_view text) {
  const std::string_view digits = text.substr(0, end_of_digits(text, 0));
  const std::size_t last = digits.find_last_of(".,");
  if (last == std::string_view::npos || last + 1 == digits.size() || digits.find(digits[last]) != last ||
      is_grouped(digits, digits[last])) {
    return 0;
  }
  const std::string_view rest = trim(text.substr(digits.size()));
  return rest.empty() || rest == "%" || microseconds_in(rest) ? digits[last] : '\0';
}

bool shows_decimal_point(std::string_view text) {
  if (const std::size_t open = text.find('('); open != std::string_view::npos && text.ends_with(')')) {
    const std::vector<std::string_view> arguments = split(text.substr(open + 1, text.size() - open - 2), ',');
    return std::any_of(arguments.begin(), arguments.end(), [](std::string_view argument) {
      return decimal_mark_in(trim(argument.substr(argument.find('=') + 1))) == '.';
    });
  }
  return decimal_mark_in(text) == '.' || (text.find(',') != text.rfind(',') && is_grouped(text, ','));
}

double parse_number(std::string_view text, const Notation& notation) {
  const auto value = only_number(text, notation);
  if (!value) refuse("{} is not a number; write one such as 2 or 0.5", quote(text));
  return *value;
}

std::int64_t parse_count(std::string_view text, std::int64_t min, std::int64_t max,
                         const Notation& notation) {
  Notation of_counts = notation;
  of_counts.comma_groups = notation.comma_groups || notation.comma_groups_counts;
  const auto value = only_number(text, of_counts);
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(min) ||
      *value > static_cast<double>(max)) {
    refuse("{} is not a whole number from {} to {}", quote(text), min, max);
  }
  return static_cast<std::int64_t>(*value);
}

std::uint32_t parse_limit(std::string_view text, std::int64_t min, const Notation& notation) {
  check_cell(text);
  const std::string word = lower(trim(text));
  if (word == "inf" || word == "infinite" || word == "infinity" || word == "unlimited" || word == "∞")
    return unlimited;
  try {
    return static_cast<std::uint32_t>(parse_count(text, min, limits::count, notation));
  } catch (const InputError& error) {
    refuse("{} (or inf for no limit)", error.what());
  }
}

double parse_share(std::string_view text, const Notation& notation) {
  std::string_view rest = trim(text);
  check_cell(rest);
  const auto value = take_number(rest, text, notation);
  const double share = value.value_or(-1) / (rest == "%" || notation.percent ? 100 : 1);
  if (share < 0 || share > 1 || !(rest.empty() || rest == "%")) {
    refuse("{} is not a share from 0 to 1; write one such as 2% or 0.02", quote(text));
  }
  return share;
}

Micros parse_duration(std::string_view text, const Notation& notation) {
  text = trim(text);
  check_cell(text);
  if (notation.naming == Notation::Naming::in_doubt && only_number(text, notation).value_or(0) != 0) {
    refuse(
        "{} has no unit, and its header leaves in doubt which is meant; end the header in (s), (min) or (h)",
        quote(text));
  }
  const double span = microseconds_of(text, notation);
  if (span > limits::duration)
    refuse("{} is too long; the limit is {}d", quote(text), limits::duration / day);
  if (span > 0 && whole(span) == 0)
    refuse("{} is too short; times are counted in whole microseconds", quote(text));
  return whole(span);
}

Micros parse_time_of_day(std::string_view text) {
  if (std::count(text.begin(), text.end(), ':') == 1) return parse_duration(std::string(trim(text)) + ":00");
  return parse_duration(text);
}

}  // namespace simwarp::tables
