// Checks the simulated clock against real runs on two ranks.
#pragma once

#include "tests/benchmarks/scaling_models.hpp"
#include "tests/support/network.hpp"

#include <span>
#include <string>

namespace simwarp::testing {

/// Collective. For each model it prints the real share of the ideal speed, and two projections: for
/// `usual`, and for a network with the costs that it has measured.
void check_clock(const Cluster& pair, std::span<const std::string> models, Scale scale, Network usual);

}  // namespace simwarp::testing
