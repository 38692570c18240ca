// Lists the ways to load the next station that a balance within the bounds could start with.
#pragma once

#include <vector>

#include "models/balancing/solver/bounds.hpp"

namespace simwarp::balancing {

struct Load {
  double cost = 0;  // of choosing it: its idle share of the takt, and a little for using up short tasks
  std::vector<TaskId> tasks;
};

/// Leaves out loads to which a task could be added, and those in which one could give way to a dominator.
class LoadFinder {
 public:
  /// Short tasks fill gaps later on. `thrift` is how much idle time, in takts, it is worth to keep them.
  LoadFinder(const Bounds& bounds, double thrift, Effort& effort);

  /// The cheapest `most_loads` that it meets in `most_steps`. `stations` are left for `unassigned`, this one
  /// included.
  std::span<const Load> find(const TaskSet& unassigned, std::int64_t stations, std::size_t most_loads,
                             std::int64_t most_steps);

  /// Whether the last call may have left any out.
  bool was_cut_short() const { return was_cut_short_; }

 private:
  void gather_candidates(const TaskSet& unassigned);
  void tabulate_sums();
  bool can_fill(TaskId first, Ticks room, Ticks most_idle) const;
  Ticks most_idle_with(TaskId task, Ticks most_idle) const;
  void extend(TaskId first, Ticks room, Ticks most_idle);
  void take(TaskId task);
  void put_back(TaskId task);
  void offer(Ticks idle);

  const Bounds& bounds_;
  const TaskGraph& graph_;
  double thrift_;
  Effort& effort_;

  std::int64_t stations_ = 0;
  std::vector<std::int64_t> least_weights_;  // of a load, in each weighting, if the rest is to fit behind it
  std::vector<TaskId> candidates_;           // those that fit in the station with their predecessors
  std::vector<Ticks> chains_;                // the longest of unassigned tasks that ends in each
  std::vector<std::size_t> places_;          // among the candidates
  std::vector<Ticks> work_from_;             // of the candidates from each place on
  std::size_t sum_words_;                    // 0 if the takt has too many ticks for `sums_from_`
  std::vector<std::uint64_t> sums_from_;     // for each place, a bit for each sum that those can make

  TaskSet ready_;  // not in the load, and waiting for nothing; so also those that were passed over
  std::vector<std::uint32_t> waits_for_;
  std::vector<TaskId> load_;

  std::vector<Load> loads_;  // the first `found_` are a heap, with the dearest on top
  std::size_t found_ = 0;
  std::size_t most_loads_ = 0;
  Ticks idle_to_beat_ = 0;
  std::int64_t last_step_ = 0;
  bool was_cut_short_ = false;
};

}  // namespace simwarp::balancing
