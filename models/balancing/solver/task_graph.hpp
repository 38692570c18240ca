// A problem as it looks from one end of the line, with all that does not depend on the takt.
#pragma once

#include <vector>

#include "models/balancing/solver/problem.hpp"
#include "models/balancing/solver/task_set.hpp"

namespace simwarp::balancing {

enum class Direction : std::uint8_t { forward, backward };

/// The tasks are numbered anew by falling positional weight: their own time and that of all their followers.
/// So a task comes after its predecessors, and after those that dominate it.
struct TaskGraph {
  TaskGraph(const Problem& problem, Direction from);

  TaskId size() const { return static_cast<TaskId>(times.size()); }

  /// An assignment of this graph's tasks, as one of the problem's.
  Assignment for_problem(const Assignment& assignment) const;

  Direction direction;
  std::vector<TaskId> in_problem;
  std::vector<Ticks> times;
  std::vector<std::vector<TaskId>> predecessors, successors;  // none that others imply
  std::vector<TaskSet> followers;                             // direct or not

  /// Jackson's rule: these take at least as long as the task and have all its followers, so a station loses
  /// nothing by taking one of them instead. Only the shortest few are kept, shortest first.
  std::vector<std::vector<TaskId>> dominators;
};

}  // namespace simwarp::balancing
