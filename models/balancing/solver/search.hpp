// Decides whether the tasks fit in a number of stations, by branch, bound and remember.
#pragma once

#include "models/balancing/solver/bounds.hpp"

namespace simwarp::balancing {

enum class Verdict : std::uint8_t { fits, cannot_fit, open };

struct Attempt {
  Verdict verdict = Verdict::open;
  Assignment assignment;  // if it fits; by the problem's numbers
};

/// The question stays open if the steps, the memory or the time run out. For `thrift`, see LoadFinder.
Attempt search_for_balance(const Bounds& bounds, std::int64_t stations, double thrift, std::int64_t steps,
                           Effort& effort);

}  // namespace simwarp::balancing
