// Takes breaks and nights out of the times from a log. The model stops work outside a shift itself, so a time
// that held them would count them twice.
#pragma once

#include "models/line/input/files.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

/// For all the plant's times that `files` has just read. It goes by the shifts as they are now, so a later
/// change to those leaves the measured times alone.
void count_working_time(Plant& plant, Files& files);

/// For a time of work that belongs to no plant, and so has no shift. Refuses one that holds a night.
void check_working_time(const Distribution& time, Files& files);

}  // namespace simwarp::line
