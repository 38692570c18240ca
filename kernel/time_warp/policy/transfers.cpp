#include <simwarp/detail/kernel/time_warp/policy/transfers.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

namespace simwarp::detail {
namespace {

constexpr double least_transfer = 0.02;      // of the mean load
constexpr std::size_t talks_for_choice = 6;  // an LP, from each sample; all ranks wait while they are read

}  // namespace

std::vector<std::vector<LoadTransfer>> plan_transfers(const std::vector<RankLoad>& loads) {
  std::vector<double> excess;
  std::vector<double> lack;
  std::vector<double> room;
  for (const RankLoad& load : loads) {
    const double lasting = std::min(load.earlier, load.later);
    excess.push_back(lasting > 1 + least_transfer ? (lasting + load.later) / 2 - 1 : 0);
    lack.push_back(std::max(load.earlier, load.later) < 1 && load.room > 0 ? 1 - load.later : 0);
    room.push_back(load.room);
  }
  std::vector<int> givers(loads.size());
  std::iota(givers.begin(), givers.end(), 0);
  std::vector<int> takers = givers;
  std::ranges::stable_sort(givers, std::greater(), [&](int rank) { return excess[rank]; });
  std::ranges::stable_sort(takers, {}, [&](int rank) { return lack[rank]; });

  std::vector<std::vector<LoadTransfer>> transfers(loads.size());
  const auto give = [&](int giver, int taker) {
    // The load may weigh more on its new rank.
    const double slowness =
        std::clamp(loads[taker].step_seconds / std::max(loads[giver].step_seconds, 1e-9), 1.0, 4.0);
    const double evened = std::min(excess[giver], lack[taker]);
    if (evened < least_transfer) return;
    const double bytes = room[taker] * evened / lack[taker];
    transfers[giver].push_back({taker, 2 * evened / (1 + slowness) / loads[giver].later, bytes});
    excess[giver] -= evened;
    lack[taker] -= evened;
    room[taker] -= bytes;
  };
  for (const int giver : givers) {
    for (const int partner : loads[giver].partners) give(giver, partner);
    while (excess[giver] >= least_transfer && !takers.empty()) {
      give(giver, takers.back());
      if (lack[takers.back()] < least_transfer) takers.pop_back();
    }
  }
  return transfers;
}

std::vector<int> closest_partners(const Placement& placement, const std::vector<Talk>& talks) {
  std::map<int, int> counts;
  for (const auto [sender, target] : talks) {
    if (const std::uint32_t other = placement.holds(sender) ? target : sender; !placement.holds(other))
      ++counts[placement.rank_of(other)];
  }
  std::vector<int> partners;
  partners.reserve(counts.size());
  for (const auto& [rank, count] : counts) partners.push_back(rank);
  std::ranges::stable_sort(partners, std::greater(), [&](int rank) { return counts[rank]; });
  partners.resize(std::min<std::size_t>(partners.size(), 8));
  return partners;
}

LpChoice::LpChoice(const Placement& placement, LpId lps, const LoadSample& sample,
                   std::span<const Talk> talks)
    : placement_(placement),
      loads_(placement.size()),
      starts_(placement.size() + std::size_t{2}),
      is_taken_(placement.size()) {
  double total = 0;
  for (const auto [lp, seconds] : sample.steps()) {
    if (!placement.holds(lp)) continue;
    loads_[placement.slot_of(lp)] += seconds;
    total += seconds;
  }
  // LPs that the sample has missed are not quite idle.
  const double spread = total > 0 ? total / 50 : 1;
  for (double& load : loads_) load = (load + spread / placement.size()) / (total + spread);

  // Neighbouring ids count as partners, for want of better knowledge.
  const auto for_each_tie = [&](auto visit) {
    for (const std::span<const Talk> some : {talks, std::span(sample.traffic.talks())}) {
      const std::size_t stride = some.size() / (talks_for_choice * placement.size() + 1) + 1;
      for (std::size_t place = 0; place < some.size(); place += stride) {
        const auto [sender, target] = some[place];
        if (placement.holds(sender)) visit(placement.slot_of(sender), target);
        if (placement.holds(target)) visit(placement.slot_of(target), sender);
      }
    }
    for (std::uint32_t slot = 0; slot < placement.size(); ++slot) {
      const std::uint32_t lp = placement.lp_in(slot);
      if (lp > 0) visit(slot, lp - 1);
      if (lp + 1 < lps) visit(slot, lp + 1);
    }
  };
  for_each_tie([&](std::uint32_t slot, std::uint32_t /*partner*/) { ++starts_[slot + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  partners_.resize(starts_.back());
  for_each_tie([&](std::uint32_t slot, std::uint32_t partner) { partners_[starts_[slot + 1]++] = partner; });
}

// It grows the taker's territory one LP at a time, by the one with the largest share of its ties there.
std::vector<std::uint32_t> LpChoice::choose(const LoadTransfer& transfer, const BytesOf& bytes_of) {
  struct Candidate {
    double attachment;
    double load;
    std::uint32_t slot;

    auto operator<=>(const Candidate&) const = default;
  };
  std::vector<double> ties(placement_.size());
  const auto candidate = [&](std::uint32_t slot) {
    return Candidate{ties[slot] / static_cast<double>(partners_of(slot).size() + 2), loads_[slot], slot};
  };
  std::vector<Candidate> all;
  for (std::uint32_t slot = 0; slot < placement_.size(); ++slot) {
    ties[slot] = static_cast<double>(std::ranges::count_if(partners_of(slot), [&](std::uint32_t lp) {
      return !placement_.holds(lp) && placement_.rank_of(lp) == transfer.to;
    }));
    all.push_back(candidate(slot));
  }

  std::vector<std::uint32_t> chosen;
  std::vector<bool> is_decided = is_taken_;
  double load_left = transfer.share;
  double bytes_left = transfer.most_bytes;
  std::priority_queue<Candidate> queue({}, std::move(all));
  while (!queue.empty() && load_left > transfer.share / 20) {
    const std::uint32_t slot = queue.top().slot;
    queue.pop();
    // An LP that is heavier than this would only turn the imbalance round.
    if (is_decided[slot] || loads_[slot] > 1.5 * load_left) continue;
    is_decided[slot] = true;
    const std::optional<double> bytes = bytes_of(slot);
    if (!bytes || *bytes > bytes_left) continue;
    chosen.push_back(slot);
    load_left -= loads_[slot];
    bytes_left -= *bytes;
    for (const std::uint32_t lp : partners_of(slot)) {
      if (!placement_.holds(lp) || is_decided[placement_.slot_of(lp)]) continue;
      ++ties[placement_.slot_of(lp)];
      queue.push(candidate(placement_.slot_of(lp)));
    }
  }
  // Moving the idle LPs around a heavy one that stays would gain nothing.
  if (transfer.share - load_left < least_transfer) chosen.clear();
  for (const std::uint32_t slot : chosen) is_taken_[slot] = true;
  return chosen;
}

}  // namespace simwarp::detail
