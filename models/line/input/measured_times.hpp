// Reads measured times from the text of a file.
#pragma once

#include <string_view>
#include <vector>

#include "models/line/units.hpp"

namespace simwarp::line {

/// One duration a row, under an optional title and header.
std::vector<Micros> read_time_list(std::string_view text);

/// The filled cells under the header `column`.
std::vector<Micros> read_time_column(std::string_view text, std::string_view column);

}  // namespace simwarp::line
