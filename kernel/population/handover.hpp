// A run on its way from one engine to the other, on the first rank.
#pragma once

#include <simwarp/detail/kernel/population/collector.hpp>
#include <simwarp/detail/kernel/population/population.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace simwarp::detail {

class Checkpoints;

/// Comes before the effects of constructors, which come before all steps.
inline constexpr Stamp before_everything{-forever, 0};
inline constexpr Time time_of_constructors = -1;

/// How long the sequential engine may take for a stretch of the run's steps, if it is to beat Time Warp.
struct PaceToBeat {
  double first_step, last_step;
  double seconds;
};

struct Handover {
  Collector collector;
  double started;                            // by the clock
  Stamp reported_until = before_everything;  // the collector has the effects before this
  std::unique_ptr<Population> population;    // without one, the run starts over
  Time now = 0;
  RankProfile profile;
  std::vector<std::string> notes;
  Checkpoints* checkpoints = nullptr;  // to start over is then to go on from the last
  std::optional<Placement> placement;  // if it has been worked out already
  std::uint64_t gvt_rounds = 0;
  double next_try_at = 0;  // by the clock: until then blocks are not worth another trial
  std::optional<PaceToBeat> pace_to_beat;
};

}  // namespace simwarp::detail
