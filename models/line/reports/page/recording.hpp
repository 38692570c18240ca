// What the machines and buffers on the map did in a stretch of the first replication. The page's replay, its
// Gantt chart and its chains of causes all read this.
#pragma once

#include <cstdint>
#include <optional>
#include <simwarp/experiments.hpp>
#include <vector>

#include "models/line/questions/scenario_runner.hpp"

namespace simwarp::line {

/// Counted from time 0, so the warm-up is part of it.
struct Stretch {
  Micros from = 0;
  Micros to = 0;
};

struct Recording {
  /// The plan alone.
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& stations& stretch.from& stretch.to& view.from& view.to& wanted_to& end_of_run;
  }

  std::vector<std::uint32_t> stations;  // by position
  Stretch stretch;                      // it ends at 0 if nothing is recorded
  Stretch view;                         // with which the Gantt chart opens
  Micros wanted_to = 0;                 // by the user, or 0
  Micros end_of_run = 0;

  Micros followed_to = 0;        // a span that ends here may really go on
  bool pallets_ran_out = false;  // so that a product waited outside for one
  std::vector<StateInterval> spans;
  std::vector<LevelChange> levels;
};

/// On the first rank. If no stretch is wanted, it takes the whole run, or as much as a page can hold.
Recording plan_recording(const Plant& plant, const ScenarioRunner& runner,
                         const std::vector<std::uint32_t>& stations, std::optional<Stretch> wanted);

/// Collective: repeats the subject's first run, and gives the first rank the spans and levels. A stretch with
/// more changes than a run records is cut short.
void record_first_run(Recording& recording, Plant plant, const ScenarioRunner& runner);

}  // namespace simwarp::line
