// Reads a station table, as spreadsheets save it and as people type it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/input/files.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

/// Routes may give the times instead.
enum class Cycles : std::uint8_t { required, optional };

/// `text` is the content of `file`. Errors name the row, and leave the file's name to the caller.
std::vector<Station> read_station_table(std::string_view text, const std::string& file, Files& files,
                                        Cycles cycles = Cycles::required);

}  // namespace simwarp::line
