// Finds the unit that a header, a row of units or a cell's number format shows. All readers ask here.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "models/tables/table.hpp"

namespace simwarp::tables {

/// Such as "minutes".
std::string_view name_of_unit(Micros unit);

/// Whether it has a word such as time, cycle or repair in it.
bool names_times(std::string_view header);

/// If all of the text is a unit, such as `min`, `[s]`, `(in h)`, `min/part`, `%` or `pcs`: `notation` with
/// it. One that is neither a time nor `%` leaves `notation` as it is.
std::optional<Notation> with_unit_in(std::string_view text, Notation notation);

/// If the row holds nothing but units, such as `-,min,[s],%,parts`: `usual` with each cell's unit, up to the
/// last cell that is filled.
std::optional<std::vector<Notation>> units_row(Table::Row row, const Notation& usual);

/// Takes a unit that is set apart off a header, as in "cycle (min)" or "scrap %", and puts it in `notation`.
std::string_view strip_unit(std::string_view header, Notation& notation);

/// For the header of a column of times, whose unit may also be one of its words: "downtime_h",
/// "downtimeMinutes", "Minutes Down". A word within the header gives its unit, and stays.
std::string_view strip_time_unit(std::string_view header, Notation& notation);

/// The same, where the other headers can show that a word is no unit: `time_min` beside `time_max`, or
/// `line_d` beside `line_c`.
Notation with_unit_of(Table::Row header, std::size_t column, Notation notation);

}  // namespace simwarp::tables
