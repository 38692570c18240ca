// Cuts a graph into parts of equal load, with little traffic between them.
#pragma once

#include <simwarp/detail/kernel/substrate/model/graph.hpp>

#include <vector>

namespace simwarp::detail {

/// The part, from 0 to parts - 1, of each node. It depends on the arguments alone. Throws InputError for an
/// edge to a node that does not exist, and for a weight that is negative or not finite.
/// Each cut of a small graph is the best of `tries`.
std::vector<int> partition(const Graph& graph, int parts, int tries = 8);

}  // namespace simwarp::detail
