// Takes breaks and nights out of the times from a log. The model stops work outside a shift itself, so a time
// that held them would count them twice.
#pragma once

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// For all the plant's times that `files` has just read. It goes by the shifts as they are now, so a later
/// change to those leaves the measured times alone.
void count_working_time(Plant& plant, Files& files);

}  // namespace simwarp::line
