// The time in which a plant is meant to work.
#pragma once

#include "models/line/layout/layout.hpp"

namespace simwarp::line {

/// How much of a stretch lies in any shift of a station, a pace or a crew. If only sources have shifts, it is
/// theirs. NaN without any.
Micros scheduled_time(const Layout& layout, Micros from, Micros to);

}  // namespace simwarp::line
