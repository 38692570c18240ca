#include "models/tables/day_fractions.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

constexpr double seconds_in_day = day / second;

int decimals_in(double value) {
  const std::string text = fmt::format("{:.12f}", value);
  return static_cast<int>(text.find_last_not_of('0') - text.find('.'));
}

}  // namespace

void DayFractions::add(std::string_view cell) {
  constexpr double most_days = 7;
  if (!is_possible_ || cell.empty() || !is_digit(cell.front())) return;
  std::string plain(cell);
  std::ranges::replace(plain, ',', '.');
  double value = 0;
  const char* end = plain.data() + plain.size();
  is_possible_ = std::from_chars(plain.data(), end, value).ptr == end && value < most_days;
  if (!is_possible_ || value == 0) return;
  ++count_;
  const int decimals = decimals_in(value);
  const double seconds = value * seconds_in_day;
  const double rounding = seconds_in_day * std::pow(10, -std::max(decimals, 7));
  const bool is_whole = seconds > 0.5 && std::abs(seconds - std::round(seconds)) <= rounding;
  are_whole_seconds_ = are_whole_seconds_ && is_whole;
  // No station works in a few milliseconds, given to three digits.
  const bool is_tiny = value < 0.01 && value * std::pow(10, decimals) > 99.5;
  const bool is_endless = decimals >= 7 && is_whole;
  tiny_ += is_tiny ? 1 : 0;
  endless_ += is_endless ? 1 : 0;
  if (!example_.empty() || !(is_tiny || is_endless)) return;
  example_ = cell;
  example_days_ = value;
}

// On its own, 0.333333333 is as likely a third of a second as eight hours.
void DayFractions::check() const {
  const bool are_days = are_whole_seconds_ && (endless_ > 2 || (endless_ > 0 && example_days_ < 0.1));
  if (!is_possible_ || !(2 * tiny_ > count_ || are_days)) return;
  refuse(
      "{} looks like a time that has lost its format, since a spreadsheet stores {} as that fraction of a "
      "day; "
      "format it as a time, or end the header in (d) for days or (s) for seconds",
      quote(example_), format_duration(whole(example_days_ * day)));
}

}  // namespace simwarp::tables
