// The data of the page's Gantt chart: what some machines did in a stretch of the first replication.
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

struct Gantt {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& stations& stretch.from& stretch.to& view_to& wanted_to;
  }

  std::vector<std::uint32_t> stations;  // by position
  Stretch stretch;                      // it ends at 0 if there is no chart
  Micros view_to = 0;
  Micros wanted_to = 0;  // by the user, or 0
  std::vector<StateInterval> spans;
};

/// On the first rank. It picks the stretch itself if none is wanted.
Gantt plan_gantt(const Plant& plant, const ScenarioRunner& runner, const std::vector<std::uint32_t>& stations,
                 std::optional<Stretch> wanted);

/// Collective: repeats the subject's first run, and gives the first rank the spans. A stretch with more
/// changes of state than a run records is cut short.
void record_gantt(Gantt& gantt, Plant plant, const ScenarioRunner& runner);

void write_gantt(JsonWriter& json, const Plant& plant, const Gantt& gantt);

}  // namespace simwarp::line
