// Refuses services, paces, carriers, mixes and routes that cannot work. All functions throw InputError.
#pragma once

#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

void check_service(const Service& service);

/// What can be told before names are resolved.
void check_shop_values(const Plant& plant);

/// What depends on who takes from whom.
void check_shop_flow(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
