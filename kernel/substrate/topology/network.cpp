#include <simwarp/detail/kernel/substrate/topology/network.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace simwarp {

Network::Network(const std::vector<Edge>& edges, Direction direction, LpId nodes) : direction_(direction) {
  for (const Edge& edge : edges) {
    if (std::min(edge.from, edge.to) < 0 || std::max(edge.from, edge.to) >= most_nodes)
      throw InputError(
          fmt::format("the edge from {} to {} needs nodes from 0 to {}", edge.from, edge.to, most_nodes - 1));
    nodes = std::max({nodes, edge.from + 1, edge.to + 1});
  }
  if (nodes < 0 || nodes > most_nodes)
    throw InputError(fmt::format("a network has 0 to {} nodes", most_nodes));
  const auto for_each_link = [&](const auto& visit) {
    for (const Edge& edge : edges) {
      visit(static_cast<std::size_t>(edge.from), edge.to, edge.weight);
      if (direction == Direction::both_ways && edge.from != edge.to)
        visit(static_cast<std::size_t>(edge.to), edge.from, edge.weight);
    }
  };
  starts_.resize(static_cast<std::size_t>(nodes) + 2);
  for_each_link([&](std::size_t from, LpId, double) { ++starts_[from + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  neighbours_.resize(starts_.back());
  weights_.resize(starts_.back());
  for_each_link([&](std::size_t from, LpId to, double weight) {
    const std::size_t place = starts_[from + 1]++;
    neighbours_[place] = to;
    weights_[place] = weight;
  });
  starts_.pop_back();
}

Graph Network::graph() const {
  Graph graph{std::vector<double>(static_cast<std::size_t>(size()), 1), {}};
  for (LpId lp = 0; lp < size(); ++lp) {
    for (const LpId other : neighbours(lp)) {
      if (lp < other || (lp > other && direction_ == Direction::one_way)) graph.edges.push_back({lp, other});
    }
  }
  return graph;
}

}  // namespace simwarp
