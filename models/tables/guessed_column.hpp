// Decides whether the one column of numbers in a table can be taken for times when nobody named it.
#pragma once

#include <string_view>

#include "models/tables/measured_times.hpp"

namespace simwarp::tables {

/// Where it stands beside other columns, refuses quantities, and for arrivals any whose header does not say
/// that they are. `top` is the first rows.
void check_guessed_column(const Table& top, const ColumnPlace& place, TimesFor purpose);

std::string_view how_to_name_column(TimesFor purpose);

}  // namespace simwarp::tables
