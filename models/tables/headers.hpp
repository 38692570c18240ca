// Tells which of a table's keys a header stands for, however it is spelled.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "models/tables/table.hpp"

namespace simwarp::tables {

/// What the cells under a key are. A time may be a distribution, whose commas may have split its cell.
enum class Holds : std::uint8_t { other, time, duration, moment };
using HoldsOf = Holds (*)(std::string_view key);

/// The one of `known` that `typed` is, whatever its letter case and spacing; or nothing.
std::string_view known_key(std::string_view typed, std::span<const std::string_view> known);

/// The same for a header, whose unit is put in `notation`. Only a key for spans of time may have its unit as
/// a word, as in `cycle_min`.
std::string_view key_in_header(std::string_view header, std::span<const std::string_view> known,
                               HoldsOf holds, Notation& notation);

/// Puts the unit of a column of times in doubt if the headers beside it do, as `cycle_max` does that of
/// `cycle_min`.
void heed_other_headers(Table::Row header, std::size_t column, Holds holds, Notation& notation);

/// "; did you mean 'workers'?" for a header that looks like one of `known` or means the same; else nothing.
std::string hint_for(std::string_view header, std::span<const std::string_view> known);

/// Refuses a name that is empty or too long.
std::string parse_name(std::string_view text);

}  // namespace simwarp::tables
