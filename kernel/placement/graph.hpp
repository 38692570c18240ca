// Who talks to whom, and how to cut that into parts of like load with few links between them.
#pragma once

#include <cstdint>
#include <vector>

namespace simwarp {

struct Graph {
  struct Edge {
    std::int64_t from = 0;
    std::int64_t to = 0;
    double traffic = 1;
  };

  /// The expected work of each node, in any unit.
  std::vector<double> loads;
  /// Direction does not matter, and repeated edges add up.
  std::vector<Edge> edges;
};

/// One node of a graph that is never held whole.
struct Neighbourhood {
  struct Link {
    std::int64_t to = 0;
    double traffic = 1;
  };

  /// All that it sends to or hears from.
  std::vector<Link> links;
  double load = 1;
};

namespace detail {

/// The part, from 0 to parts - 1, of each node. It depends on the arguments alone. Throws InputError for an
/// edge to a node that does not exist, and for a weight that is negative or not finite.
/// Each cut of a small graph is the best of `tries`.
std::vector<int> partition(const Graph& graph, int parts, int tries = 8);

}  // namespace detail

}  // namespace simwarp
