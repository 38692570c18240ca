// The shifts that a plant really goes by.
#pragma once

#include <vector>

#include "models/line/layout/flow.hpp"

namespace simwarp::line {

/// Those of the stations, paces and crews, and with `has_sources` those of the sources too.
std::vector<const Shift*> shifts_in_use(const Plant& plant, const Flow& flow, bool has_sources);

/// After which they all repeat; 0 without any.
Micros period_of_shifts(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
