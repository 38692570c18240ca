#include <simwarp/kernel/placement/graph.hpp>

#include <algorithm>
#include <numeric>

namespace simwarp {

std::vector<int> partition(const Graph& graph, int parts) {
  const double total = std::accumulate(graph.loads.begin(), graph.loads.end(), 0.0);
  std::vector<int> part_of;
  double so_far = 0;
  for (const double load : graph.loads) {
    part_of.push_back(total > 0 ? std::min(parts - 1, static_cast<int>((so_far + load / 2) / total * parts))
                                : 0);
    so_far += load;
  }
  return part_of;
}

}  // namespace simwarp
