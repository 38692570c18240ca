// Refuses plants whose values, each fine alone, do not fit together. All throw InputError.
#pragma once

#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

void check_window(const Plant& plant);

/// Of its own values.
void check_station(const Station& station, const Plant& plant);

/// What can be told before names are resolved.
void check_values(const Plant& plant);

/// What depends on who takes from whom.
void check_flow(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
