// Looks in the last state of a run for a circle of waits that nothing can end.
#pragma once

#include <string>

#include "models/line/results/last_state.hpp"

namespace simwarp::line {

/// A sentence with the time and the stations, or nothing. Waiting for a source or a stock is never a
/// deadlock, even if it has run out, unless it is a station that calls the one or a vehicle that fills the
/// other.
std::string find_deadlock(const Layout& layout, const LastState& state);

}  // namespace simwarp::line
