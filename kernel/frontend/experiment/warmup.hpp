// Finds where a series has settled, by the marginal standard error rule (MSER; White, 1997).
#pragma once

#include <cstddef>
#include <span>

namespace simwarp {

struct Truncation {
  std::size_t dropped = 0;

  /// False if the best cut lies at the middle, the furthest that is tried: the series is too short to tell,
  /// or never settles.
  bool settled = true;
};

/// How many leading values to drop, so that the mean of the rest has the least standard error. The values
/// should be means over equal stretches of time, and best over several replications. NaN at the start counts
/// as unsettled; later it is left out.
Truncation mser(std::span<const double> series);

}  // namespace simwarp
