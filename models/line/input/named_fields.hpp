// Finds a field of a plant by the name that users know, such as weld.buffer_after, and sets it.
#pragma once

#include <string_view>

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

void set_named_field(Plant& plant, std::string_view field, std::string_view value, Files& files);

}  // namespace simwarp::line
