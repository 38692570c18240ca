// Warnings about a plant that can be run, but may not be what its author meant.
#pragma once

#include <string>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/plant.hpp"

namespace simwarp::line {

std::vector<std::string> advice_on(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
