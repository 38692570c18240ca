// Where a run goes back to when a guess proves wrong, and the going back. A restore point is a rank's LPs and
// pending messages in a nameless temporary file, so it takes none of the rank's memory.
#pragma once

#include <simwarp/detail/kernel/checkpoint/cargo.hpp>
#include <simwarp/detail/kernel/time_warp/cuts/task.hpp>

#include <optional>

namespace simwarp::detail {

class RestorePoint final : public CutTask {
 public:
  explicit RestorePoint(Rank& rank) : rank_(rank) {}

  bool is_due(const Survey& survey, double progress) const;
  void add_to(Vote& own) const { own.raise(Vote::restore_point_lost, is_lost_); }

  void send(const Cut& cut) override;
  void conclude(const Cut& cut) override;

  /// A checkpoint has just been written, which does its job.
  void drop(double elapsed);

  /// Of the restore point, or else of the last checkpoint, or the start.
  Time time() const;
  bool has_lps() const { return placement_ || rank_.has_checkpoint(); }

  /// Leaves the rank as it was at time(). Throws Error if the file cannot be read.
  void restore();

 private:
  Rank& rank_;
  File file_{nullptr, std::fclose};
  std::uint64_t bytes_ = 0;
  std::optional<Placement> placement_;  // only while there is one
  Time time_ = 0;
  std::uint64_t steps_ = 0;
  double made_at_ = 0;  // forever once one has been lost
  bool is_lost_ = false;
};

class GoingBack final : public CutTask {
 public:
  explicit GoingBack(RestorePoint& point) : point_(point) {}

  bool keeps_lps() const override { return false; }
  void receive(const Cut& /*cut*/) override { point_.restore(); }

 private:
  RestorePoint& point_;
};

}  // namespace simwarp::detail
