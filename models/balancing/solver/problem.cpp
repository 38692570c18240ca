#include "models/balancing/solver/problem.hpp"

#include <algorithm>
#include <queue>

namespace simwarp::balancing {

std::vector<std::vector<TaskId>> successors_from(const std::vector<std::vector<TaskId>>& predecessors) {
  std::vector<std::vector<TaskId>> successors(predecessors.size());
  for (TaskId task = 0; task < predecessors.size(); ++task) {
    for (const TaskId earlier : predecessors[task]) successors[earlier].push_back(task);
  }
  return successors;
}

std::vector<TaskId> precedence_order(const std::vector<std::vector<TaskId>>& predecessors) {
  const auto successors = successors_from(predecessors);
  std::vector<std::size_t> waits_for(predecessors.size());
  std::priority_queue<TaskId, std::vector<TaskId>, std::greater<>> ready;
  for (TaskId task = 0; task < predecessors.size(); ++task) {
    waits_for[task] = predecessors[task].size();
    if (waits_for[task] == 0) ready.push(task);
  }
  std::vector<TaskId> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const TaskId later : successors[order.back()]) {
      if (--waits_for[later] == 0) ready.push(later);
    }
  }
  return order;
}

std::uint32_t stations_in(const Assignment& assignment) { return std::ranges::max(assignment) + 1; }

std::vector<Ticks> loads_of(const Problem& problem, const Assignment& assignment) {
  std::vector<Ticks> loads(stations_in(assignment));
  for (TaskId task = 0; task < assignment.size(); ++task) loads[assignment[task]] += problem.times[task];
  return loads;
}

Ticks longest_load(const Problem& problem, const Assignment& assignment) {
  return std::ranges::max(loads_of(problem, assignment));
}

}  // namespace simwarp::balancing
