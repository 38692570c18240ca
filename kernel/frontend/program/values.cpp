#include <simwarp/detail/kernel/frontend/program/values.hpp>

#include <simwarp/detail/kernel/frontend/program/duration.hpp>
#include <simwarp/detail/kernel/frontend/program/flags.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>

namespace simwarp::detail {
namespace {

struct FlagUnit {
  std::string_view name;
  double factor;
};

/// NaN, which fails every comparison, for anything but a number and one of the units.
double in_flag_units(std::string_view text, std::initializer_list<FlagUnit> units) {
  constexpr double wrong = std::numeric_limits<double>::quiet_NaN();
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return wrong;
  std::string written;
  for (const char letter : text.substr(rest - text.data())) {
    if (letter != ' ') written += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (const FlagUnit& unit : units) {
    if (written == unit.name) return number * unit.factor;
  }
  return wrong;
}

std::vector<std::string_view> parts_between_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  for (std::size_t comma = 0; (comma = text.find(',')) != std::string_view::npos;
       text.remove_prefix(comma + 1))
    parts.push_back(text.substr(0, comma));
  parts.push_back(text);
  return parts;
}

LpId parse_lp(std::string_view text) { return parse_integer(text, 0, 999'999'999); }

}  // namespace

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  bool whole = error == std::errc() && rest == text.data() + text.size();
  if (const double number = in_flag_units(text, {{"", 1}});
      !whole && std::abs(number) < 0x1p53 && number == std::floor(number)) {  // such as 1e6
    value = static_cast<std::int64_t>(number);
    whole = true;
  }
  if (!whole || value < least || value > most) {
    throw InputError(fmt::format("it must be a whole number from {} to {}", least, most));
  }
  return value;
}

double parse_number(std::string_view text) {
  const double number = in_flag_units(text, {{"", 1}});
  if (std::isnan(number)) throw InputError("it must be a number, such as 12 or 0.5");
  return number;
}

std::string number_text(double value) { return fmt::format("{}", value); }

std::size_t parse_size(std::string_view text) {
  const double bytes = in_flag_units(text, {{"", 1},
                                            {"b", 1},
                                            {"k", 1e3},
                                            {"kb", 1e3},
                                            {"m", 1e6},
                                            {"mb", 1e6},
                                            {"g", 1e9},
                                            {"gb", 1e9},
                                            {"t", 1e12},
                                            {"tb", 1e12},
                                            {"kib", 0x1p10},
                                            {"mib", 0x1p20},
                                            {"gib", 0x1p30},
                                            {"tib", 0x1p40}});
  if (bytes >= 1 && bytes <= 1e18) return static_cast<std::size_t>(std::round(bytes));
  throw InputError("it must be a size above 0, such as 200MB or 1.5GiB");
}

double parse_wall_time(std::string_view text) {
  try {
    if (const double span = parse_microseconds(text, {.clock_may_overflow = true}); span > 0)
      return span / 1e6;
  } catch (const DurationError& error) {
    throw InputError(std::string("it ") + error.what());
  }
  throw InputError("it must be a duration above 0, such as 250ms, 90s, 1.5min, 2h, 1d or 1:30:00");
}

double parse_share(std::string_view text) {
  const double share = in_flag_units(text, {{"", 1}, {"%", 0.01}});
  if (share > 0 && share < 1) return share;
  throw InputError("it must be a share between 0 and 100%, such as 1% or 0.01");
}

Time parse_model_time(std::string_view text) {
  const Time time = parse_number(text);
  if (time < 0) throw InputError("it must be 0 or more");
  return time;
}

std::vector<LpId> parse_lps(std::string_view text) {
  constexpr LpId most_listed = 1'000'000;
  std::vector<LpId> lps;
  for (const std::string_view part : parts_between_commas(text)) {
    const std::size_t dots = part.find("..");
    const LpId first = parse_lp(part.substr(0, dots));
    const LpId last = dots == std::string_view::npos ? first : parse_lp(part.substr(dots + 2));
    if (last < first || last - first >= most_listed - std::ssize(lps))
      throw InputError("a range must rise, as in 10..12, and the list may have up to 1,000,000 LPs");
    for (LpId lp = first; lp <= last; ++lp) lps.push_back(lp);
  }
  return lps;
}

Options::Point parse_point(std::string_view text) {
  const std::size_t sign = text.find('@');
  if (sign == std::string_view::npos) throw InputError("it must be an LP and a time, such as 3@12.5");
  return {parse_lp(text.substr(0, sign)), parse_model_time(text.substr(sign + 1))};
}

std::vector<Options::Point> parse_points(std::string_view text) {
  std::vector<Options::Point> points;
  for (const std::string_view part : parts_between_commas(text)) points.push_back(parse_point(part));
  return points;
}

}  // namespace simwarp::detail
