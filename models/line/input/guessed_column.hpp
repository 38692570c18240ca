// Decides whether the one column of numbers in a table can be taken for times when nobody named it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/input/measured_times.hpp"

namespace simwarp::line {

/// Refuses quantities, and for arrivals whatever has the looks of an order list. `top` is the first rows.
void check_guessed_column(const Table& top, const ColumnPlace& place, TimesFor purpose,
                          std::vector<std::string>& warnings);

std::string_view how_to_name_column(TimesFor purpose);

}  // namespace simwarp::line
