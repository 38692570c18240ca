#include <simwarp/detail/kernel/frontend/program/duration.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace simwarp {
namespace {

constexpr const char* no_duration =
    "is not a duration; write one such as 90, 90s, 1.5min, 2h, 1d, 250ms or 0:01:30";

class DurationReader {
 public:
  explicit DurationReader(const DurationSyntax& syntax) : syntax_(syntax) {}

  double read(std::string_view text) const {
    text = trim(text);
    return text.find(':') != std::string_view::npos ? clock_time(text) : sum_of_units(text);
  }

 private:
  std::string_view trim(std::string_view text) const {
    if (syntax_.trim != nullptr) return syntax_.trim(text);
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

  std::optional<double> take_number(std::string_view& rest, bool is_in_clock_time) const {
    if (syntax_.take_number) return syntax_.take_number(rest, is_in_clock_time);
    double number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc() || std::isnan(number)) return std::nullopt;
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    return number;
  }

  double clock_time(std::string_view text) const {
    const auto fields = std::ranges::count(text, ':') + 1;
    const bool is_ambiguous =
        fields == 2 && text.find_first_of(".,", text.find(':')) == std::string_view::npos;
    double seconds = 0;
    std::string_view later = text;
    for (int field = 0; field < fields; ++field) {
      std::string_view rest = trim(later.substr(0, later.find(':')));
      later.remove_prefix(later.find(':') + 1);
      const bool has_sign = rest.starts_with('-') || rest.starts_with('+');
      const auto value = take_number(rest, true);
      const bool overflows =
          value && ((field > 0 && *value >= 60) || (field + 1 < fields && *value != std::floor(*value)));
      if (!value || !rest.empty() || has_sign || fields > 3 ||
          (overflows && !syntax_.clock_may_overflow && !is_ambiguous))
        throw DurationError("is not a clock time; write hours:minutes:seconds, such as 0:01:30");
      seconds = seconds * 60 + *value;
    }
    if (!is_ambiguous) return seconds * 1e6;
    throw DurationError(fmt::format(
        "is ambiguous, as it may be hours and minutes or minutes and seconds; write {0}:00 or 0:{0}",
        text.substr(0, 40)));
  }

  double sum_of_units(std::string_view rest) const {
    double total = 0;
    std::optional<double> last_unit;
    do {
      const auto value = take_number(rest, false);
      if (!value) throw DurationError(no_duration);
      if (*value < 0) throw DurationError("is negative; a duration is 0 or more");
      if (rest.empty() && !last_unit) return *value * syntax_.unit;
      const std::string_view name = rest.substr(0, rest.find_first_of("0123456789"));
      const auto unit = microseconds_in(trim(name));
      if (!unit && !name.empty())
        throw DurationError("has an unknown unit; the units are us, ms, s, min, h and d");
      if (!unit || (last_unit && *unit >= *last_unit)) throw DurationError(no_duration);
      total += *value * *unit;
      last_unit = unit;
      rest.remove_prefix(name.size());
    } while (!rest.empty());
    return total;
  }

  const DurationSyntax& syntax_;
};

}  // namespace

double parse_microseconds(std::string_view text, const DurationSyntax& syntax) {
  return DurationReader(syntax).read(text);
}

std::optional<double> microseconds_in(std::string_view unit) {
  constexpr double second = 1e6;
  constexpr double minute = 60 * second;
  constexpr double hour = 60 * minute;
  constexpr double day = 24 * hour;
  static constexpr std::array<std::pair<std::string_view, double>, 26> units{{
      {"s", second},
      {"sec", second},
      {"secs", second},
      {"second", second},
      {"seconds", second},
      {"min", minute},
      {"mins", minute},
      {"minute", minute},
      {"minutes", minute},
      {"h", hour},
      {"hr", hour},
      {"hrs", hour},
      {"hour", hour},
      {"hours", hour},
      {"d", day},
      {"day", day},
      {"days", day},
      {"week", 7 * day},
      {"weeks", 7 * day},
      {"ms", 1000},
      {"msec", 1000},
      {"millisecond", 1000},
      {"milliseconds", 1000},
      {"us", 1},
      {"µs", 1},
      {"microseconds", 1},
  }};
  for (const auto& [name, span] : units) {
    if (unit.size() == name.size() && boost::iequals(unit, name, std::locale::classic())) return span;
  }
  return std::nullopt;
}

}  // namespace simwarp
