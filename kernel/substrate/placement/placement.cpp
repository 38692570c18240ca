#include <simwarp/detail/kernel/substrate/placement/placement.hpp>

#include <simwarp/detail/kernel/substrate/placement/partition.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

namespace simwarp::detail {
namespace {

Graph::Neighbourhood neighbourhood_of(const Model& model, LpId lp) {
  const RunArena::Use for_model(false);
  Graph::Neighbourhood around = model.neighbourhood(lp);
  for (const auto& [to, traffic] : around.links) {
    if (to < 0 || to >= model.lps)
      throw InputError(
          fmt::format("the neighbourhood of LP {} links to LP {}, which does not exist", lp, to));
  }
  return around;
}

/// A node for each run of ids, judged by a few of its LPs. The first and last are among them, as a chain is
/// linked only there.
Graph graph_of_runs(const Model& model, unsigned run_bits) {
  constexpr LpId most_asked = 32;
  constexpr std::size_t most_links = 32;
  Graph graph;
  for (LpId first = 0; first < model.lps; first += LpId{1} << run_bits) {
    const LpId length = std::min(LpId{1} << run_bits, model.lps - first);
    const LpId asked = std::min(length, most_asked);
    const double weight = static_cast<double>(length) / static_cast<double>(asked);
    double& load = graph.loads.emplace_back();
    std::map<LpId, double> traffic_to;
    for (LpId sample = 0; sample < asked; ++sample) {
      const Graph::Neighbourhood around =
          neighbourhood_of(model, first + sample * (length - 1) / std::max<LpId>(asked - 1, 1));
      load += weight * around.load;
      for (const auto& [to, traffic] : around.links) traffic_to[to >> run_bits] += weight * traffic;
    }
    std::vector<Graph::Edge> edges;
    edges.reserve(traffic_to.size());
    for (const auto& [to, traffic] : traffic_to) edges.push_back({first >> run_bits, to, traffic});
    std::ranges::stable_sort(edges, std::greater(), &Graph::Edge::traffic);
    edges.resize(std::min(edges.size(), most_links));
    graph.edges.insert(graph.edges.end(), edges.begin(), edges.end());
  }
  return graph;
}

}  // namespace

void for_each_link(const Model& model, const Placement& placement,
                   const std::function<void(std::uint32_t own, std::uint32_t other)>& visit) {
  for (const Graph::Edge& edge : model.graph.edges) {
    const auto from = static_cast<std::uint32_t>(edge.from);
    const auto to = static_cast<std::uint32_t>(edge.to);
    if (placement.holds(from)) visit(from, to);
    if (placement.holds(to)) visit(to, from);
  }
  for (std::uint32_t slot = 0; model.neighbourhood && slot < placement.size(); ++slot) {
    const std::uint32_t lp = placement.lp_in(slot);
    for (const auto& link : neighbourhood_of(model, lp).links) visit(lp, static_cast<std::uint32_t>(link.to));
  }
}

Placement::Placement(const std::vector<int>& ranks, int rank, LpId lps, unsigned run_bits)
    : fingerprint_(ranks.size()), lps_(static_cast<std::uint32_t>(lps)), run_bits_(run_bits) {
  for (const int part : ranks) {
    fingerprint_ = fold(fingerprint_, static_cast<std::uint64_t>(part));
    const auto first = static_cast<std::uint32_t>(table_.size() << run_bits);
    table_.push_back(part == rank ? size_ : elsewhere + static_cast<std::uint32_t>(part));
    if (part != rank) continue;
    own_.push_back(first);
    size_ += std::min(1U << run_bits, lps_ - first);
  }
}

Placement::Placement(const Model& model, int rank, int ranks)
    : fingerprint_(static_cast<std::uint64_t>(model.lps)) {
  const auto lps = static_cast<std::uint32_t>(model.lps);
  if (ranks > 1 && !model.graph.loads.empty()) {
    *this = Placement(partition(model.graph, ranks), rank);
  } else if (ranks > 1 && lps > 0 && model.neighbourhood) {
    const std::uint32_t most_runs = std::max(16'384U, 32 * static_cast<std::uint32_t>(ranks));
    const auto run_bits = static_cast<unsigned>(std::bit_width((lps - 1) / most_runs));
    *this = Placement(partition(graph_of_runs(model, run_bits), ranks, 2), rank, model.lps, run_bits);
  } else if (lps > 0) {
    blocks_per_lp_ = ranks / static_cast<double>(lps);
    const auto first_in = [&](int block) {
      std::uint32_t low = 0;
      for (std::uint32_t high = lps; low < high;) {
        const std::uint32_t middle = low + (high - low) / 2;
        if (block_of(middle) < static_cast<std::uint32_t>(block)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    first_ = first_in(rank);
    size_ = first_in(rank + 1) - first_;
  }
}

std::vector<int> Placement::ranks_of_all(LpId lps, int rank) const {
  std::vector<int> ranks(static_cast<std::size_t>(lps));
  for (std::uint32_t lp = 0; lp < ranks.size(); ++lp) ranks[lp] = holds(lp) ? rank : rank_of(lp);
  return ranks;
}

}  // namespace simwarp::detail
