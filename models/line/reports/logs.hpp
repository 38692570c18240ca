// The files of --parts and --steps: a row for each product that leaves, and for each operation.
#pragma once

#include <iosfwd>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"
#include "models/line/results/run.hpp"

namespace simwarp::line {

/// In the order in which parts number them. They point into the plant.
std::vector<std::string_view> names_of_orders(const Plant& plant);

/// Each writes its header to `out` at once, and its rows as `settings` is told of them. `out` is null on the
/// ranks that write nothing. The plant must outlive the settings, and for the steps it must have no folds.
void log_parts(std::ostream* out, const Plant& plant, RunSettings& settings);
void log_steps(std::ostream* out, const Plant& plant, RunSettings& settings);

}  // namespace simwarp::line
