// Reads measured times from the text of a file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/units.hpp"

namespace simwarp::line {

struct TimeColumn {
  std::vector<Micros> times;
  std::vector<std::string> warnings;  // about rows that were left out
};

/// One duration a row, under an optional title and header. Other columns may hold labels and notes.
TimeColumn read_time_list(std::string_view text);

/// The filled cells under the header `column`.
TimeColumn read_time_column(std::string_view text, std::string_view column);

}  // namespace simwarp::line
