// Who talks to whom, and how much work each does.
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

  /// The expected work of each node, in any unit.
  std::vector<double> loads;
  /// Direction does not matter, and repeated edges add up.
  std::vector<Edge> edges;
};

}  // namespace simwarp
