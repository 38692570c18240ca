// The parts of a page's data that show the plant itself. Of a large plant they show the worst first.
#pragma once

#include <simwarp/experiments.hpp>

#include "models/line/questions/scenario_runner.hpp"
#include "models/line/reports/page/recording.hpp"

namespace simwarp::line {

/// Those on the map, by position.
std::vector<std::uint32_t> stations_mapped(const Findings& findings);

/// Adds the members "stations", "flow", "histogram", "timeline" and "recording", and those of the topics.
void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                      const Recording& recording);

/// A list with the flow and the orders of each of the first few alternatives after the subject.
void write_other_flows(JsonWriter& json, const Findings& findings);

}  // namespace simwarp::line
