// Takes a whole plant from the sheets `stations`, `routes`, `orders` and `study` of one workbook.
#pragma once

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// Reads all of `plant.file` but the stations, whose sheet it names in `plant.station_file`.
void read_plant_workbook(Plant& plant, Files& files);

/// For a plant that takes its stations from a workbook, and leaves out the routes or orders beside them.
void warn_of_unused_sheets(const Plant& plant, Files& files);

}  // namespace simwarp::line
