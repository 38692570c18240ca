// Which LPs lie so deep within their rank that no rollback is likely to reach them.
//
// Rollbacks begin at a rank's border and die out within a few links. The LPs far behind it need no snapshots.
// That is a guess, and a run that it fails goes back to its restore point.
#pragma once

#include <simwarp/detail/kernel/substrate/placement/placement.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Interior {
 public:
  /// Saving smaller ones costs less than the restore points would.
  static constexpr std::size_t smallest_lp = 4096;

  /// Without a graph it covers nothing.
  Interior() = default;
  Interior(const Model& model, const Placement& placement);

  bool covers(std::uint32_t slot) const { return slot < depths_.size() && depths_[slot] > exposed_depth_; }

  void note_rollback(std::uint32_t slot) {
    if (slot < depths_.size()) exposed_depth_ = std::max(exposed_depth_, 2 * depths_[slot] + margin);
  }

 private:
  static constexpr int margin = 3;

  std::vector<std::uint8_t> depths_;  // by slot: the links to another rank's nearest LP
  int exposed_depth_ = 2 + margin;
};

}  // namespace simwarp::detail
