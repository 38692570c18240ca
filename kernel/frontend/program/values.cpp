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

}  // namespace simwarp::detail
