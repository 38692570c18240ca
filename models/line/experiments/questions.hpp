// The questions that can be put to a plant. Each is collective, and throws InputError if it makes no sense
// for this plant. After an interruption, each gives what it has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/line/experiments/findings.hpp"
#include "models/line/experiments/scenario_runner.hpp"
#include "models/line/load.hpp"

namespace simwarp::line {

struct ChosenWarmup {
  Micros time = 0;
  bool settled = true;
};

/// By MSER on pilot runs: the time after which throughput, wip and stocks have all settled.
ChosenWarmup choose_warmup(const ScenarioRunner& runner, const std::string& name,
                           const ScenarioRunner::Change& change);

Findings replicate_plant(ScenarioRunner& runner);

ScenarioRunner::Change change_in_sweep(const Sweep& sweep, std::size_t scenario);

/// Refuses a wrong field or value at once, not after hours of runs. Returns the files that values name,
/// and the warnings that the plant alone does not get.
NotesOnInput check_sweep(const Plant& plant, const Sweep& sweep);
Findings sweep_plant(ScenarioRunner& runner, const Sweep& sweep);

/// Of a plant with more than `most_stations`, only those that wait least for others are tried.
Findings rank_bottlenecks(ScenarioRunner& runner, std::size_t most_stations);

// `effort` multiplies the runs that a search may take.

/// Among the buffers behind the stations in `only`, or behind all that feed another.
Findings optimize_buffers(ScenarioRunner& runner, std::int64_t total, const std::vector<std::string>& only,
                          double effort);
Findings optimize_wip(ScenarioRunner& runner, double share, double effort);

/// The name may be left empty if there is only one stock.
Findings optimize_stock(ScenarioRunner& runner, const std::string& name, double effort);

}  // namespace simwarp::line
