#include <simwarp/detail/kernel/substrate/placement/allotment.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/placement/partition.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace simwarp::detail {
namespace {

unsigned run_bits_for(const Model& model, int ranks) {
  const LpId most_runs = std::clamp<LpId>(32 * LpId{ranks}, 1 << 14, 1 << 20);
  return static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>((model.lps - 1) / most_runs)));
}

/// A node for each run of ids, judged by a few of its LPs. The first and last are among them, as a chain is
/// linked only there.
Graph graph_of_runs(const Model& model, unsigned run_bits, int share, int shares) {
  constexpr LpId most_asked = 32;
  constexpr std::size_t most_links = 32;
  Graph graph;
  const LpId runs = ((model.lps - 1) >> run_bits) + 1;
  for (LpId run = runs * share / shares; run < runs * (share + 1) / shares; ++run) {
    const LpId first = run << run_bits;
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
    for (const auto& [to, traffic] : traffic_to) edges.push_back({run, to, traffic});
    std::ranges::stable_sort(edges, std::greater(), &Graph::Edge::traffic);
    edges.resize(std::min(edges.size(), most_links));
    graph.edges.insert(graph.edges.end(), edges.begin(), edges.end());
  }
  return graph;
}

struct Burden {
  double busiest_load;
  double crossing_traffic;
};

Burden burden_of(const Graph& graph, const std::vector<int>& rank_of, int ranks) {
  std::vector<double> loads(static_cast<std::size_t>(ranks));
  for (std::size_t node = 0; node < rank_of.size(); ++node) loads[rank_of[node]] += graph.loads[node];
  double traffic = 0;
  for (const Graph::Edge& edge : graph.edges)
    traffic += rank_of[edge.from] != rank_of[edge.to] ? edge.traffic : 0;
  return {std::ranges::max(loads), traffic};
}

Allotment allot_runs(const Graph& graph, unsigned run_bits, int ranks) {
  std::vector<int> searched = partition(graph, ranks, run_bits == 0 ? 8 : 2);
  std::vector<int> blocks(searched.size());
  for (std::size_t run = 0; run < blocks.size(); ++run)
    blocks[run] = static_cast<int>((2 * run + 1) * static_cast<std::size_t>(ranks) / (2 * blocks.size()));
  const Burden best = burden_of(graph, searched, ranks);
  const Burden plain = burden_of(graph, blocks, ranks);
  if (plain.busiest_load <= 1.005 * best.busiest_load &&
      plain.crossing_traffic <= 1.005 * best.crossing_traffic)
    return {};
  return {std::move(searched), run_bits};
}

/// A load that is not everywhere at once, such as a wave, is shared if each rank has several runs of ids.
/// They are so long that few messages cross their ends, even in a square grid.
Allotment deal_out(LpId lps, int ranks) {
  constexpr int most_ranks = 256;           // each keeps a table for all
  constexpr LpId fewest_lps_a_rank = 8192;  // fewer are soon moved, if need be
  constexpr LpId most_runs_a_rank = 64;
  if (ranks == 1 || ranks > most_ranks || lps < fewest_lps_a_rank * ranks) return {};
  const auto shortest = std::llround(4 * std::sqrt(static_cast<double>(lps)));
  const LpId runs = std::min<LpId>(lps / shortest / ranks, most_runs_a_rank) * ranks;
  if (runs <= ranks) return {};
  Allotment dealt{{}, static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(lps / runs / 16)) - 1)};
  for (LpId first = 0; first < lps; first += LpId{1} << dealt.run_bits)
    dealt.ranks.push_back(static_cast<int>(first * runs / lps % ranks));
  return dealt;
}

bool is_sampled(const Model& model, int ranks) { return ranks > 1 && model.lps > 0 && model.neighbourhood; }

}  // namespace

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

Allotment allot(const Model& model, int ranks) {
  if (ranks > 1 && !model.graph.loads.empty()) return allot_runs(model.graph, 0, ranks);
  if (!is_sampled(model, ranks)) return deal_out(model.lps, ranks);
  const unsigned run_bits = run_bits_for(model, ranks);
  return allot_runs(graph_of_runs(model, run_bits, 0, 1), run_bits, ranks);
}

Allotment allot_together(const Model& model, const Cluster& cluster) {
  using Part = std::pair<std::vector<double>, std::vector<Graph::Edge>>;
  Allotment allotment;
  std::string own;
  const bool samples = is_sampled(model, cluster.size());
  cluster.together([&] {
    if (!samples) {
      allotment = allot(model, cluster.size());
      return;
    }
    Graph share = graph_of_runs(model, run_bits_for(model, cluster.size()), cluster.rank(), cluster.size());
    own = encode(Part(std::move(share.loads), std::move(share.edges)));
  });
  bool first_samples = samples;
  cluster.broadcast(first_samples);
  if (!first_samples) return allotment;
  const std::vector<std::string> parts = Communicator::of(cluster).gather(own);
  cluster.together([&] {
    if (!samples) throw Error("only some ranks' models have a neighbourhood: each needs the same model");
    Graph graph;
    for (const std::string& bytes : parts) {
      if (bytes.empty()) return;  // that rank throws
      const auto [loads, edges] = decode<Part>(bytes);
      graph.loads.insert(graph.loads.end(), loads.begin(), loads.end());
      graph.edges.insert(graph.edges.end(), edges.begin(), edges.end());
    }
    if (!parts.empty()) allotment = allot_runs(graph, run_bits_for(model, cluster.size()), cluster.size());
  });
  cluster.broadcast(allotment);
  return allotment;
}

}  // namespace simwarp::detail
