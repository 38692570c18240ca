// Reads the keys of a shift.
#pragma once

#include <string>
#include <string_view>

#include "models/line/plant/shift.hpp"
#include "models/tables/toml_values.hpp"

namespace simwarp::line {

/// `key` is period, on or days.
void set_shift_key(Shift::Pattern& pattern, std::string_view key, const toml::node& node);

/// Refuses a pattern whose keys do not fit together.
Shift shift_of(std::string name, const Shift::Pattern& pattern);

/// Dates, and stretches such as "2026-12-24..2026-12-31". They come out in rising order.
std::vector<Micros> read_holidays(const toml::node& node);

}  // namespace simwarp::line
