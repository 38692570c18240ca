// Follows parts through a plant, to find one that would be on more carriers than it has room for.
#pragma once

#include "models/line/layout/recipes.hpp"

namespace simwarp::line {

/// Refuses a plant in which a part can come to be on three at once.
void check_carriers(const Plant& plant, const Flow& flow, const Recipes& recipes);

}  // namespace simwarp::line
