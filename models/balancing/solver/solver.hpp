// Finds the fewest stations for a takt (SALBP-1), or the shortest takt for a number of stations (SALBP-2).
#pragma once

#include "models/balancing/solver/problem.hpp"

namespace simwarp::balancing {

struct Solution {
  bool is_proven() const { return value == lower_bound; }

  Assignment assignment;
  std::int64_t value = 0;        // its stations, or its takt
  std::int64_t lower_bound = 0;  // no balance has less
};

// Both give a balance however soon the effort is over.

/// No task may be longer than the takt.
Solution fewest_stations(const Problem& problem, Ticks takt, Effort& effort);

/// It uses all the stations, which must not outnumber the tasks. The answer is no worse than `start`, if that
/// is given.
Solution shortest_takt(const Problem& problem, std::uint32_t stations, Effort& effort,
                       const Assignment& start = {});

}  // namespace simwarp::balancing
