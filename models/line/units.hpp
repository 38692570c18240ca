// The line's unit of time, and the limits of what it takes as input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace simwarp::line {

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
inline constexpr std::size_t station_table_bytes = std::size_t{1} << 30U;
inline constexpr std::size_t study_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t input_bytes = std::size_t{3} << 29U;  // all files of one plant
inline constexpr std::size_t study_nesting = 32;
inline constexpr std::size_t columns = 2'000;
inline constexpr std::size_t cells = 50'000'000;
inline constexpr std::size_t station_cells = 200'000'000;
inline constexpr std::size_t stations = 10'000'000;
inline constexpr std::size_t measured_times = 10'000'000;
inline constexpr std::size_t name_bytes = 200;
inline constexpr std::size_t value_bytes = 65'536;
inline constexpr std::size_t supplies = 2'000;  // names in one `from`
inline constexpr std::size_t products = 1'000;
inline constexpr std::size_t route_steps = 4'000;  // of one product
inline constexpr std::size_t all_steps = 500'000;
inline constexpr std::size_t orders = 1'000'000;
inline constexpr std::size_t carriers = 63;        // kinds
inline constexpr std::size_t services = 20;        // of one station
inline constexpr std::int64_t batch = 1'000'000;   // parts that one operation gives
inline constexpr std::int64_t machines = 100'000;  // in one station
inline constexpr std::int64_t all_machines = 20'000'000;
inline constexpr std::int64_t starting_parts = 20'000'000;  // in one buffer, of all orders, or on pallets
inline constexpr std::int64_t all_starting_parts = 100'000'000;
inline constexpr std::int64_t count = 1'000'000'000;  // places, pallets, workers, stock items
inline constexpr std::int64_t replications = 1'000'000;
}  // namespace limits

/// Rounds a span that is not negative to whole microseconds, and caps it at the longest duration.
inline Micros whole(double span) {
  constexpr double no_fractions = 0x1p52;  // adding it rounds, with no call to the maths library
  return ((span < limits::duration ? span : limits::duration) + no_fractions) - no_fractions;
}

/// For people: "250 ms", "90 s", "1.5 h".
std::string format_duration(Micros span);

}  // namespace simwarp::line
