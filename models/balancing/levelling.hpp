// Evens out a balance by moving and swapping tasks, with simulated annealing.
#pragma once

#include "models/balancing/tasks.hpp"

namespace simwarp::balancing {

/// What is to be even.
struct Aim {
  double deviations = 0;  // a station's load counts with this many standard deviations of its time
  double bowl = 0;        // the middle of the line is to have this share less than its ends
};

/// It keeps the stations, none of them empty, and no load goes above `most_load`, which `start` must meet.
/// `problem` is the list's. The result depends on the arguments alone.
Assignment level(const TaskList& list, const Problem& problem, const Assignment& start, Ticks most_load,
                 const Aim& aim, std::uint64_t seed);

}  // namespace simwarp::balancing
