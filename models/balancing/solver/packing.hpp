// Bounds from bin packing, which is balancing without precedences.
#pragma once

#include <optional>
#include <vector>

#include "models/balancing/solver/problem.hpp"

namespace simwarp::balancing {

/// A weight for each task, such that tasks that fit in one station never weigh more than `capacity`. So any
/// set of tasks needs at least its weight over the capacity in stations.
struct Weighting {
  double stations() const;

  std::vector<std::int64_t> weights;
  std::int64_t capacity = 1;
};

/// The few of the usual dual feasible functions that give the highest bounds, the highest first. The bounds
/// from halves and thirds of the takt, LB2 and LB3, are among those tried.
std::vector<Weighting> strongest_weightings(const std::vector<Ticks>& times, Ticks takt);

/// From the duals of the linear relaxation, by column generation. Nothing, unless it gives more than
/// `stations_to_beat` within `steps`.
std::optional<Weighting> relaxation_weighting(const std::vector<Ticks>& times, Ticks takt,
                                              double stations_to_beat, std::int64_t steps, Effort& effort);

}  // namespace simwarp::balancing
