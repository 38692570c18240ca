// How long things take at one station, as far as the length of a run depends on it.
#pragma once

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// A window holds this many of the slowest operation, and this many of anything else that recurs. One more or
/// less of either then hardly shows.
inline constexpr double operations_in_window = 1000;
inline constexpr double recurrences_in_window = 50;

/// Floats, since a survey keeps them for millions of rows.
struct StationScale {
  explicit StationScale(const Station& station);

  float passage;  // the mean time from entering it to reaching the next, with no wait for others
  float window;   // of time on shift, to give steady figures
};

}  // namespace simwarp::line
