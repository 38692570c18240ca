// Names with a `*` in them, which stands for any text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

inline bool has_wildcard(std::string_view name) { return name.find('*') != std::string_view::npos; }

bool fits_pattern(std::string_view name, std::string_view pattern);

/// For the key `mttr` it leaves out those that never fail, unless that is all of them.
std::vector<Station*> stations_fitting(Plant& plant, std::string_view pattern, std::string_view key);

/// The names that fit, each once, of all that has fields and is no station.
std::vector<std::string> owners_fitting(const Plant& plant, std::string_view pattern);

/// For `cycle.*`, the cycle of each product; for `size.*`, the size in each shift of the crew `owner`. Any
/// other key stands for itself.
std::vector<std::string> keys_fitting(const Plant& plant, std::string_view owner, std::string_view key);

}  // namespace simwarp::line
