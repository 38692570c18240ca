// How large a plant may be.
#pragma once

#include "models/tables/units.hpp"

namespace simwarp::line {

using namespace tables;

namespace limits {
using namespace tables::limits;

inline constexpr std::size_t station_table_bytes = std::size_t{1} << 30U;
inline constexpr std::size_t study_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t stations = rows_of_long_table;
inline constexpr std::size_t station_cells = cells_of_long_table;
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
inline constexpr std::size_t choices = 100;       // stations of one step
inline constexpr std::size_t stops = 2'000;       // of a round or a tour
inline constexpr std::int64_t vehicles = 10'000;  // of one kind
inline constexpr std::int64_t bins = 10'000;      // of one stock
inline constexpr double drift = 100;              // takts
inline constexpr std::size_t holidays = 10'000;
inline constexpr std::size_t sequences =
    31;  // stations on a part's way that call or match, and that pick by it
}  // namespace limits

}  // namespace simwarp::line
