// The questions that can be put to a plant. Each is collective, and throws InputError if it makes no sense
// for this plant. After an interruption, each gives what it has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/line/loading/load.hpp"
#include "models/line/questions/findings.hpp"
#include "models/line/questions/scenario_runner.hpp"

namespace simwarp::line {

/// A plant that differs from the runner's, under the name by which a journal knows its runs.
struct Variant {
  std::string name;
  ScenarioRunner::Change change;
};

Findings replicate_plant(ScenarioRunner& runner);

/// Sets the fields of one scenario. An empty cell of a design leaves its field as the plant has it.
NotesOnInput set_scenario(Plant& plant, const Sweep& sweep, std::size_t scenario);

/// The sweep must outlive them.
std::vector<Variant> variants_in(const Sweep& sweep);

struct NotesOnSweep : NotesOnInput {
  bool is_random = false;  // in any scenario
};

/// Refuses a wrong field or value at once, not after hours of runs. Returns the files that values name,
/// and the warnings that the plant alone does not get.
NotesOnSweep check_sweep(const Plant& plant, const Sweep& sweep);
Findings sweep_plant(ScenarioRunner& runner, const Sweep& sweep);

/// The plants of several files, in the runner's window. They must outlive the variants.
std::vector<Variant> variants_in(const std::vector<const Plant*>& files);

/// The first is the runner's own plant.
Findings compare_plants(ScenarioRunner& runner, const std::vector<const Plant*>& plants);

/// Ranks cycles and all other levers. Where either are more than `candidates`, a pilot picks those to try.
Findings rank_bottlenecks(ScenarioRunner& runner, std::size_t candidates);

// `effort` multiplies the runs that a search may take.

/// Among the buffers of the stations in `only`, or of all.
Findings optimize_buffers(ScenarioRunner& runner, std::int64_t total, const std::vector<std::string>& only,
                          double effort);
Findings optimize_wip(ScenarioRunner& runner, double share, double effort);

/// The name may be left empty if there is only one stock.
Findings optimize_stock(ScenarioRunner& runner, const std::string& name, double effort);

}  // namespace simwarp::line
