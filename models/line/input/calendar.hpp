// Joins shifts, as in "long + short", and takes the holidays out of all.
#pragma once

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// After every change to the plant. A joined shift is listed among the plant's, under the name that it is
/// used by.
void settle_calendar(Plant& plant);

}  // namespace simwarp::line
