// The data of the page's Gantt chart: what some machines did in a stretch of the first replication.
#pragma once

#include <cstdint>
#include <optional>
#include <simwarp/experiments.hpp>
#include <vector>

#include "models/line/experiments/scenario_runner.hpp"

namespace simwarp::line {

/// Counted from time 0, so the warm-up is part of it.
struct Stretch {
  Micros from = 0;
  Micros to = 0;
};

/// A stretch with more changes of state than a run records is cut short, and the data say so.
void write_gantt(JsonWriter& json, Plant plant, const ScenarioRunner& runner,
                 const std::vector<std::uint32_t>& stations, std::optional<Stretch> wanted);

}  // namespace simwarp::line
