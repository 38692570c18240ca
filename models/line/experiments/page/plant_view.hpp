// The parts of a page's data that show the plant itself. Of a large plant they show the worst first.
#pragma once

#include <simwarp/kernel/program/formats.hpp>

#include "models/line/experiments/bench.hpp"

namespace simwarp::line {

/// Adds the members "stations", "flow", "histogram", "timeline" and "gantt".
void write_plant_view(JsonWriter& json, const Findings& findings, const Bench& bench);

}  // namespace simwarp::line
