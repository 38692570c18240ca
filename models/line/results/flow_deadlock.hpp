// Looks for stations that wait only for each other: for parts, room, pallets, carriers, rounds or vehicles.
#pragma once

#include "models/line/results/last_state.hpp"

namespace simwarp::line {

Circle find_flow_deadlock(const Layout& layout, const LastState& state);

}  // namespace simwarp::line
