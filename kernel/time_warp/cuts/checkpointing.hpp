// Writing a checkpoint: each rank its part, and then the first the manifest, of which it tells all.
#pragma once

#include <simwarp/detail/kernel/time_warp/cuts/restore_point.hpp>

namespace simwarp::detail {

class Checkpointing final : public CutTask {
 public:
  Checkpointing(Rank& rank, RestorePoint& restore_point);

  /// A later job would not know of a stop.
  bool is_wanted() const override { return rank_.checkpoints != nullptr && rank_.end.is_as_planned(); }

  void send(const Cut& cut) override;
  void receive(const Cut& cut) override;
  void conclude(const Cut& cut) override;

 private:
  Rank& rank_;
  RestorePoint& restore_point_;
  std::map<int, PartReport> parts_;  // on the first rank
  std::optional<Manifest> made_;
};

}  // namespace simwarp::detail
