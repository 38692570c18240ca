// Workers stay with a machine that is down, so they are lost for good if its repair crew is.
#pragma once

#include "models/line/results/last_state.hpp"

namespace simwarp::line {

Circle find_crew_deadlock(const Layout& layout, const LastState& state);

}  // namespace simwarp::line
