// Reads a study: the TOML file that holds, or names, the stations and everything around them.
#pragma once

#include <string_view>

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// Fills `plant` from `text`, the content of `plant.file`. If the study names a station table, that is left
/// for the caller to read, in `plant.station_file`. Errors name the line and key, and leave the file to the
/// caller.
void read_study(std::string_view text, Plant& plant, Files& files);

/// The path of the station table that the study in `file` names, or nothing. It reads no other file.
std::string station_table_of_study(std::string_view text, const std::string& file);

}  // namespace simwarp::line
