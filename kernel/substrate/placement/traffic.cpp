#include <simwarp/detail/kernel/substrate/placement/traffic.hpp>

#include <simwarp/detail/kernel/substrate/placement/partition.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

constexpr std::size_t talks_an_lp = 16;
constexpr std::size_t fewest_talks = 4096;
constexpr std::size_t most_talks = std::size_t{1} << 18;

/// One talk in four is kept back, to judge a placement by.
bool is_kept_back(std::size_t place) { return place % 4 == 0; }

struct PlacementCost {
  double crossings = 0;
  double busiest = 0;
};

PlacementCost cost_of_placement(const std::vector<Talk>& talks, const std::vector<int>& rank_of, int ranks) {
  PlacementCost cost;
  std::vector<double> loads(static_cast<std::size_t>(ranks));
  for (std::size_t place = 0; place < talks.size(); ++place) {
    const int from = rank_of[talks[place].sender];
    const int to = rank_of[talks[place].target];
    cost.crossings += is_kept_back(place) && from != to ? 1 : 0;
    cost.busiest = std::max({cost.busiest, ++loads[from], ++loads[to]});
  }
  return cost;
}

}  // namespace

TrafficSample::TrafficSample(std::size_t lps_here)
    : room_(std::clamp(talks_an_lp * lps_here, fewest_talks, most_talks)) {}

// Pairs then repeat far more often than if targets were drawn at random.
bool TrafficSample::has_regular_partners(const Placement& placement, LpId lps) const {
  if (talks_.size() < 4 * std::size_t{placement.size()} || talks_.empty()) return false;
  std::vector<Talk> sorted = talks_;
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  const auto repeats = static_cast<double>(std::ranges::unique(sorted).size());
  const double by_chance = count * count / 2 / placement.size() / static_cast<double>(lps);
  return repeats > std::min(3 * by_chance, count / 2);
}

bool TrafficSample::is_scattered(const Placement& placement, LpId lps) const {
  const auto crossings = std::ranges::count_if(
      talks_, [&](const Talk& talk) { return placement.slot_of(talk.target) >= placement.size(); });
  return 5 * crossings > std::ssize(talks_) && has_regular_partners(placement, lps);
}

std::vector<int> better_placement(const std::vector<Talk>& talks, const std::vector<int>& present,
                                  int ranks) {
  // Half of the load is spread evenly, as LPs that were quiet in the sample may not stay so.
  const double mean_load = 2 * static_cast<double>(talks.size()) / static_cast<double>(present.size());
  Graph graph{std::vector<double>(present.size(), mean_load), {}};
  for (std::size_t place = 0; place < talks.size(); ++place) {
    const auto [sender, target] = talks[place];
    ++graph.loads[sender];
    ++graph.loads[target];
    if (!is_kept_back(place)) graph.edges.push_back({sender, target});
  }
  std::vector<int> proposal = partition(graph, ranks, 2);
  const PlacementCost before = cost_of_placement(talks, present, ranks);
  const PlacementCost after = cost_of_placement(talks, proposal, ranks);
  if (after.crossings > 0.6 * before.crossings || after.busiest > 1.1 * before.busiest) return {};
  return proposal;
}

}  // namespace simwarp::detail
