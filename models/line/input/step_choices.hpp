// Reads a row of the routes whose station is a choice, as in m1 | m2.
#pragma once

#include <string_view>
#include <vector>

#include "models/line/plant/columns.hpp"

namespace simwarp::line {

/// Like set_in_step(), for all the steps of a row. Its times and shares may have a value for each of them.
/// Its station sets how many they are.
void set_in_row(std::vector<Step>& route, StepRow row, std::string_view key, const Entry& entry);

/// Makes one step of a row that names a station with | in its name.
void keep_whole_names(Plant& plant);

}  // namespace simwarp::line
