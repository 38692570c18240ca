#include <simwarp/detail/kernel/substrate/placement/partition.hpp>

#include <simwarp/detail/kernel/substrate/placement/metis_call.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>
#include <metis.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

namespace simwarp {
namespace {

/// A graph in the form that METIS takes: whole weights, and each node's neighbours end to end.
struct Adjacency {
  std::vector<idx_t> nodes;  // their numbers in the whole graph
  std::vector<idx_t> loads;
  std::vector<idx_t> starts{0};
  std::vector<idx_t> neighbours;
  std::vector<idx_t> traffic;

  idx_t size() const { return static_cast<idx_t>(nodes.size()); }
};

void check_graph(const Graph& graph, int parts) {
  constexpr std::size_t largest = 200'000'000;  // so that sums of weights fit METIS's 32 bits
  if (parts < 1) throw InputError(fmt::format("a graph is cut into 1 part or more, not {}", parts));
  if (graph.loads.size() > largest || graph.edges.size() > largest) {
    throw InputError(fmt::format("a graph has at most {} nodes and as many edges", largest));
  }
  const auto is_weight = [](double weight) { return weight >= 0 && weight < 1e290; };
  if (!std::all_of(graph.loads.begin(), graph.loads.end(), is_weight)) {
    throw InputError("the loads of a graph must be finite, and 0 or more");
  }
  for (const auto& [from, to, traffic] : graph.edges) {
    if (std::min(from, to) < 0 || std::max(from, to) >= std::ssize(graph.loads) || !is_weight(traffic)) {
      throw InputError(
          fmt::format("the edge from {} to {} must join two of the graph's {} nodes, with a finite "
                      "traffic of 0 or more",
                      from, to, graph.loads.size()));
    }
  }
}

idx_t whole_weight(double weight, double total) {
  return 1 + (total > 0 ? static_cast<idx_t>(weight / total * 1e8) : 0);
}

Adjacency adjacency_of(const Graph& graph) {
  std::vector<Graph::Edge> arcs;
  double all_traffic = 0;
  for (const Graph::Edge& edge : graph.edges) {
    if (edge.from == edge.to) continue;
    arcs.push_back(edge);
    arcs.push_back({edge.to, edge.from, edge.traffic});
    all_traffic += edge.traffic;
  }
  std::sort(arcs.begin(), arcs.end(), [](const auto& a, const auto& b) {
    return std::tie(a.from, a.to, a.traffic) < std::tie(b.from, b.to, b.traffic);
  });
  const double all_load = std::accumulate(graph.loads.begin(), graph.loads.end(), 0.0);
  Adjacency result;
  auto arc = arcs.begin();
  for (const double load : graph.loads) {
    while (arc != arcs.end() && arc->from == result.size()) {
      const Graph::Edge first = *arc;
      double traffic = 0;
      for (; arc != arcs.end() && arc->from == first.from && arc->to == first.to; ++arc)
        traffic += arc->traffic;
      result.neighbours.push_back(static_cast<idx_t>(first.to));
      result.traffic.push_back(whole_weight(traffic, all_traffic));
    }
    result.nodes.push_back(result.size());
    result.loads.push_back(whole_weight(load, all_load));
    result.starts.push_back(static_cast<idx_t>(result.neighbours.size()));
  }
  return result;
}

/// Side 0 gets the first nodes, up to `share` of the load.
std::vector<idx_t> halve_in_order(const Adjacency& graph, double share) {
  double left = share * std::accumulate(graph.loads.begin(), graph.loads.end(), 0.0);
  std::vector<idx_t> sides;
  sides.reserve(graph.loads.size());
  for (const idx_t load : graph.loads) {
    sides.push_back(left >= load / 2.0 ? 0 : 1);
    left -= load;
  }
  return sides;
}

std::vector<idx_t> halve_by_metis(Adjacency& graph, double share, int tries) {
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = 1;
  options[METIS_OPTION_UFACTOR] = 5;  // thousandths over the fair load
  options[METIS_OPTION_NCUTS] = graph.size() < 10'000 ? tries : 1;
  std::array<real_t, 2> shares{static_cast<real_t>(share), static_cast<real_t>(1 - share)};
  std::vector<idx_t> sides(graph.nodes.size());
  idx_t nodes = graph.size();
  idx_t constraints = 1;
  idx_t halves = 2;
  idx_t cut = 0;
  const detail::MetisCall call;
  if (METIS_PartGraphRecursive(&nodes, &constraints, graph.starts.data(), graph.neighbours.data(),
                               graph.loads.data(), nullptr, graph.traffic.data(), &halves, shares.data(),
                               nullptr, options.data(), &cut, sides.data()) != METIS_OK) {
    throw Error("METIS could not partition the graph");
  }
  return sides;
}

struct HalvingCost {
  double overload;  // of the busier side, as a multiple of its fair load
  double traffic;
};

HalvingCost cost_of(const Adjacency& graph, const std::vector<idx_t>& sides, double share) {
  std::array<double, 2> loads{};
  double traffic = 0;
  for (idx_t node = 0; node < graph.size(); ++node) {
    loads.at(sides[node]) += graph.loads[node];
    for (idx_t arc = graph.starts[node]; arc < graph.starts[node + 1]; ++arc) {
      if (sides[graph.neighbours[arc]] != sides[node]) traffic += graph.traffic[arc];
    }
  }
  return {std::max(loads[0] / share, loads[1] / (1 - share)) / (loads[0] + loads[1]), traffic};
}

/// Models tend to number neighbours alike, and then the plain split often beats the heuristic's.
std::vector<idx_t> halve(Adjacency& graph, double share, int tries) {
  std::vector<idx_t> plain = halve_in_order(graph, share);
  std::vector<idx_t> searched = halve_by_metis(graph, share, tries);
  const HalvingCost a = cost_of(graph, plain, share);
  const HalvingCost b = cost_of(graph, searched, share);
  const bool alike_in_balance = std::abs(a.overload - b.overload) < 0.02;
  return (alike_in_balance ? a.traffic <= b.traffic : a.overload < b.overload) ? std::move(plain)
                                                                               : std::move(searched);
}

Adjacency side_of(const Adjacency& graph, const std::vector<idx_t>& sides, idx_t side) {
  std::vector<idx_t> renumbered(sides.size());
  Adjacency result;
  for (idx_t node = 0; node < graph.size(); ++node) {
    if (sides[node] != side) continue;
    renumbered[node] = result.size();
    result.nodes.push_back(graph.nodes[node]);
    result.loads.push_back(graph.loads[node]);
    for (idx_t arc = graph.starts[node]; arc < graph.starts[node + 1]; ++arc) {
      if (sides[graph.neighbours[arc]] != side) continue;
      result.neighbours.push_back(graph.neighbours[arc]);
      result.traffic.push_back(graph.traffic[arc]);
    }
    result.starts.push_back(static_cast<idx_t>(result.neighbours.size()));
  }
  for (idx_t& neighbour : result.neighbours) neighbour = renumbered[neighbour];
  return result;
}

// METIS can recurse by itself, but prints to standard output when it meets more parts than nodes.
void assign_parts(Adjacency graph, int first, int parts, int tries, std::vector<int>& part_of) {
  if (parts == 1 || graph.size() <= parts) {
    for (idx_t node = 0; node < graph.size(); ++node)
      part_of[graph.nodes[node]] = parts == 1 ? first : first + node;
    return;
  }
  const int lower = parts / 2;
  const std::vector<idx_t> sides = halve(graph, static_cast<double>(lower) / parts, tries);
  assign_parts(side_of(graph, sides, 0), first, lower, tries, part_of);
  assign_parts(side_of(graph, sides, 1), first + lower, parts - lower, tries, part_of);
}

}  // namespace

std::vector<int> detail::partition(const Graph& graph, int parts, int tries) {
  check_graph(graph, parts);
  std::vector<int> part_of(graph.loads.size());
  assign_parts(adjacency_of(graph), 0, parts, tries, part_of);
  return part_of;
}

}  // namespace simwarp
