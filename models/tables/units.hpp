// The unit of time, and the limits of what a file may hold.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace simwarp::tables {

/// Whole microseconds. A double counts them exactly for 285 years, and is what the kernel's clock holds.
using Micros = double;

inline constexpr Micros second = 1e6;
inline constexpr Micros minute = 60 * second;
inline constexpr Micros hour = 60 * minute;
inline constexpr Micros day = 24 * hour;
inline constexpr Micros week = 7 * day;
inline constexpr Micros never = std::numeric_limits<Micros>::infinity();

/// As a count of places or pallets: no limit.
inline constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();
/// As an index: nothing.
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

namespace limits {
inline constexpr Micros duration = 36500 * day;  // so that the sum of two is still exact
inline constexpr std::size_t table_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t input_bytes = std::size_t{3} << 29U;  // all files together
inline constexpr std::size_t study_nesting = 32;
inline constexpr std::size_t columns = 2'000;
inline constexpr std::size_t cells = 50'000'000;
inline constexpr std::size_t rows_of_long_table = 10'000'000;
inline constexpr std::size_t cells_of_long_table = 200'000'000;
inline constexpr std::size_t measured_times = 10'000'000;
inline constexpr std::size_t name_bytes = 200;
inline constexpr std::size_t value_bytes = 65'536;
inline constexpr std::int64_t count = 1'000'000'000;
inline constexpr std::int64_t replications = 1'000'000;
}  // namespace limits

/// The time since midnight on a date.
inline Micros time_of_day(Micros date) { return date - std::floor(date / day) * day; }

/// Rounds a span that is not negative to whole microseconds, and caps it at the longest duration.
inline Micros whole(double span) {
  constexpr double no_fractions = 0x1p52;  // adding it rounds, with no call to the maths library
  return ((span < limits::duration ? span : limits::duration) + no_fractions) - no_fractions;
}

/// For people: "250 ms", "90 s", "1.5 h".
std::string format_duration(Micros span);

}  // namespace simwarp::tables
