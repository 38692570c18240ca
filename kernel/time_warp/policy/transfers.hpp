// Which ranks give load to which, and which LPs go.
#pragma once

#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/time_warp/policy/load_sample.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace simwarp::detail {

struct RankLoad {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& earlier& later& step_seconds& room& partners& bytes& steps_per_lp;
  }

  // In two periods running, over the mean of all ranks.
  double earlier = 1;
  double later = 1;
  double step_seconds = 0;
  double room = 0;  // bytes of LPs that it can take
  std::vector<int> partners;
  double bytes = 0;         // that the fullest rank holds
  double steps_per_lp = 0;  // in the later period
};

struct LoadTransfer {
  int to;
  double share;  // of the giver's load
  double most_bytes;
};

/// What each rank gives. Only an excess or a lack that both periods show counts.
std::vector<std::vector<LoadTransfer>> plan_transfers(const std::vector<RankLoad>& loads);

/// The ranks that a rank's LPs talk to most, from the first on.
std::vector<int> closest_partners(const Placement& placement, const std::vector<Talk>& talks);

/// Picks LPs that are tied to their new rank, or to each other, so that few more messages cross.
class LpChoice {
 public:
  /// Gives nothing for an LP that must stay.
  using BytesOf = std::function<std::optional<double>(std::uint32_t slot)>;

  /// `talks` may be of any LPs.
  LpChoice(const Placement& placement, LpId lps, const LoadSample& sample, std::span<const Talk> talks);

  /// Returns slots, each only once.
  std::vector<std::uint32_t> choose(const LoadTransfer& transfer, const BytesOf& bytes_of);

 private:
  std::span<const std::uint32_t> partners_of(std::uint32_t slot) const {
    return std::span(partners_).subspan(starts_[slot], starts_[slot + 1] - starts_[slot]);
  }

  const Placement& placement_;
  std::vector<double> loads_;  // by slot; they add up to 1
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> partners_;  // ids, once for each message
  std::vector<bool> is_taken_;
};

}  // namespace simwarp::detail
