// Finding the cell of an observation.
#pragma once

#include <cstddef>

namespace simwarp::detail {

/// The first index below `size` that `is_before` denies, or `size`. It is std::partition_point without the
/// branches, which random observations would mispredict half the time.
template <class Predicate>
std::size_t first_not(std::size_t size, Predicate is_before) {
  if (size == 0) return 0;
  std::size_t first = 0;
  for (; size > 1; size -= size / 2) first = is_before(first + size / 2) ? first + size / 2 : first;
  return first + static_cast<std::size_t>(is_before(first));
}

}  // namespace simwarp::detail
