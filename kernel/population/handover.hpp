// What an engine is given to start a run with, which may be to start it over after the other engine.
#pragma once

#include <simwarp/detail/kernel/population/collector.hpp>
#include <simwarp/detail/kernel/population/population.hpp>

#include <optional>
#include <string>
#include <vector>

namespace simwarp::detail {

class Checkpoints;

/// Comes before the effects of constructors, which come before all steps.
inline constexpr Stamp before_everything{-forever, 0};
inline constexpr Time time_of_constructors = -1;

struct Handover {
  Collector collector;
  double started;                            // by the clock
  Stamp reported_until = before_everything;  // the collector has the effects before this
  RankProfile profile;
  std::vector<std::string> notes;
  Checkpoints* checkpoints = nullptr;  // to start over is then to go on from the last
  std::optional<Placement> placement;  // if it has been worked out already
};

}  // namespace simwarp::detail
