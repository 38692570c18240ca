// Graph placement: parts of like load, with little traffic between them.
#include <simwarp/detail/kernel/substrate/placement/partition.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <set>
#include <thread>

namespace simwarp {
namespace {

double traffic_between_parts(const Graph& graph, const std::vector<int>& part_of) {
  double traffic = 0;
  for (const Graph::Edge& edge : graph.edges)
    traffic += part_of[edge.from] != part_of[edge.to] ? edge.traffic : 0;
  return traffic;
}

double heaviest_part(const Graph& graph, const std::vector<int>& part_of, int parts) {
  std::vector<double> loads(parts);
  for (std::size_t node = 0; node < part_of.size(); ++node) loads.at(part_of[node]) += graph.loads[node];
  return *std::max_element(loads.begin(), loads.end());
}

TEST(Partition, AChainIsCutOnceForEachFurtherPart) {
  Graph chain{std::vector<double>(210, 1), {}};
  for (int node = 1; node < 210; ++node) chain.edges.push_back({node - 1, node});
  for (const int parts : {1, 2, 3, 7}) {
    const std::vector<int> part_of = detail::partition(chain, parts);
    EXPECT_EQ(traffic_between_parts(chain, part_of), parts - 1);
    EXPECT_EQ(heaviest_part(chain, part_of, parts), 210 / parts);
  }
}

TEST(Partition, FindsGroupsWhateverTheirNumbering) {
  Graph rings{std::vector<double>(400, 1), {}};
  for (int node = 0; node < 400; ++node) {
    rings.edges.push_back({node, (node + 4) % 400, 50});
    rings.edges.push_back({(node + 4) % 400, node, 50});
    rings.edges.push_back({node, node, 1e6});
    if (node < 4) rings.edges.push_back({node, (node + 1) % 4, 1});
  }
  const std::vector<int> part_of = detail::partition(rings, 4);
  EXPECT_EQ(traffic_between_parts(rings, part_of), 4);
  EXPECT_EQ(detail::partition(rings, 4), part_of);
}

TEST(Partition, BalancesLoadAndNotNodes) {
  Graph skewed{std::vector<double>(110, 1e-9), {}};
  std::fill_n(skewed.loads.begin(), 10, 10e-9);
  EXPECT_NEAR(heaviest_part(skewed, detail::partition(skewed, 2), 2), 100e-9, 2e-9);
}

TEST(Partition, CopesSilentlyWithFewNodesAndNoLoad) {
  ::testing::internal::CaptureStdout();
  EXPECT_TRUE(detail::partition({}, 3).empty());
  for (std::size_t nodes = 1; nodes < 40; ++nodes) {
    Graph graph{std::vector<double>(nodes), {}};
    const std::vector<int> part_of = detail::partition(graph, 16);
    EXPECT_GE(std::set(part_of.begin(), part_of.end()).size(), std::min<std::size_t>(nodes, 14));
    graph.loads.back() = 1;
    EXPECT_EQ(heaviest_part(graph, detail::partition(graph, 16), 16), 1);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "");
}

TEST(Partition, PutsOffATerminationThatAnotherThreadGets) {
  static std::atomic<int> terminations = 0;
  const auto before = std::signal(SIGTERM, [](int) { ++terminations; });
  Graph ring{std::vector<double>(20'000, 1), {}};
  for (std::int64_t node = 0; node < 20'000; ++node) ring.edges.push_back({node, (node + 7) % 20'000});
  constexpr int tries = 16;
  for (int delay = 0; delay < tries; ++delay) {
    const std::jthread other([delay] {
      std::this_thread::sleep_for(std::chrono::milliseconds(delay));
      std::raise(SIGTERM);
    });
    EXPECT_NEAR(heaviest_part(ring, detail::partition(ring, 8), 8), 2500, 100);
  }
  std::signal(SIGTERM, before);
  EXPECT_EQ(terminations, tries);
}

TEST(Partition, RefusesAGraphThatMakesNoSense) {
  EXPECT_THROW(detail::partition({{1, 1}, {{0, 2}}}, 2), InputError);
  EXPECT_THROW(detail::partition({{1, -1}, {}}, 2), InputError);
  EXPECT_THROW(detail::partition({{1, 1}, {{0, 1, std::nan("")}}}, 2), InputError);
  EXPECT_THROW(detail::partition({{1, 1}, {}}, 0), InputError);
}

}  // namespace
}  // namespace simwarp
