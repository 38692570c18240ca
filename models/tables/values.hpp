// Reads single values: numbers, counts, shares and durations. Each function throws an InputError that gives
// the value and what would be right; the caller adds where it stood.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "models/tables/units.hpp"

namespace simwarp::tables {

/// How a file or one of its columns writes numbers.
struct Notation {
  /// Whether `unit` was shown, or is only the usual one. In doubt, a duration must name its own.
  enum class Naming : std::uint8_t { usual, named, in_doubt };

  // "5,5" and "0.125" speak for themselves. "1.234" and "1,234" are refused unless their mark is trusted.
  bool trusts_point = true;
  bool trusts_comma = false;
  Micros unit = second;              // of a duration that names none
  bool percent = false;              // a share without a sign is in per cent
  bool comma_groups = false;         // the file's decimals are points, so "1,234" is over a thousand
  bool comma_groups_counts = false;  // at least in a whole number
  Naming naming = Naming::usual;
  bool operator==(const Notation&) const = default;
};

/// The decimal mark that `text` proves to be in use ('.' or ','), or 0.
char decimal_mark_in(std::string_view text);

/// Whether `text` shows that commas are not the decimal mark: "50.5", "exp(2.5min)" or "1,234,567".
bool shows_decimal_point(std::string_view text);

double parse_number(std::string_view text, const Notation& notation = {});
std::int64_t parse_count(std::string_view text, std::int64_t min, std::int64_t max,
                         const Notation& notation = {});
/// A count, or `inf` for `unlimited`.
std::uint32_t parse_limit(std::string_view text, std::int64_t min, const Notation& notation = {});
double parse_share(std::string_view text, const Notation& notation = {});
Micros parse_duration(std::string_view text, const Notation& notation = {});
/// A duration, in which "6:30" is hours and minutes.
Micros parse_time_of_day(std::string_view text);

}  // namespace simwarp::tables
