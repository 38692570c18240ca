// How many stations a set of tasks needs at least, at one takt.
#pragma once

#include <vector>

#include "models/balancing/solver/packing.hpp"
#include "models/balancing/solver/task_graph.hpp"

namespace simwarp::balancing {

class Bounds {
 public:
  /// No task is longer than the takt. The weightings go by the problem's numbers.
  Bounds(const TaskGraph& graph, Ticks takt, const std::vector<Weighting>& weightings);

  const TaskGraph& graph() const { return graph_; }
  Ticks takt() const { return takt_; }

  /// By the graph's numbers.
  const std::vector<Weighting>& weightings() const { return weightings_; }

  /// The task's own station, and those that must come behind it.
  std::int64_t stations_from(TaskId task) const { return stations_from_[task]; }

  /// `tasks` includes all their followers.
  std::int64_t stations_for(const TaskSet& tasks) const;

 private:
  const TaskGraph& graph_;
  Ticks takt_;
  std::vector<Weighting> weightings_;
  std::vector<Ticks> tails_;     // the least time from a task's end to the line's, with forced idle time
  std::vector<TaskId> by_tail_;  // the longest first
  std::vector<std::int64_t> stations_from_;
};

}  // namespace simwarp::balancing
