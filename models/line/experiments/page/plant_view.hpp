// The parts of a page's data that show the plant itself. Of a large plant they show the worst first.
#pragma once

#include <simwarp/experiments.hpp>

#include "models/line/experiments/scenario_runner.hpp"

namespace simwarp::line {

/// Adds the members "stations", "flow", "histogram", "timeline" and "gantt".
void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner);

}  // namespace simwarp::line
