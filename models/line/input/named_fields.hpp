// Finds a field of a plant by the name that users know, such as weld.buffer_after, and sets it.
#pragma once

#include <string_view>

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// A `*` in the field stands for any text, unless a name has that very `*` in it.
void set_named_field(Plant& plant, std::string_view field, std::string_view value, Files& files);

bool is_field_of(const Stock& stock, std::string_view field);

/// Whether some plant could have such a field.
bool looks_like_field(std::string_view text);

}  // namespace simwarp::line
