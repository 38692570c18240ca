#include "models/balancing/solver/task_graph.hpp"

#include <algorithm>

namespace simwarp::balancing {
namespace {

std::vector<TaskId> by_positional_weight(const std::vector<Ticks>& times,
                                         const std::vector<std::vector<TaskId>>& successors) {
  std::vector<TaskId> order = precedence_order(successors);  // the last tasks first
  std::vector<TaskSet> followers(times.size(), TaskSet(times.size()));
  std::vector<Ticks> weights = times;
  for (const TaskId task : order) {
    for (const TaskId later : successors[task]) {
      followers[task].insert(later);
      followers[task].insert_all(followers[later]);
    }
    followers[task].for_each([&](TaskId later) { weights[task] += times[later]; });
  }
  // A task of no time may weigh the same as its successor, and must still come first.
  std::ranges::reverse(order);
  std::ranges::stable_sort(order, std::greater(), [&](TaskId task) { return weights[task]; });
  return order;
}

std::vector<TaskId> dominators_of(TaskId task, const TaskGraph& graph) {
  constexpr std::size_t most = 32;
  std::vector<TaskId> found;
  // The nearest first, so that each of many equal tasks keeps the one before it.
  for (TaskId other = task; other-- > 0;) {
    const TaskSet& followers = graph.followers[other];
    if (graph.times[other] >= graph.times[task] && !followers.contains(task) &&
        std::ranges::all_of(graph.successors[task], [&](TaskId later) { return followers.contains(later); }))
      found.push_back(other);
  }
  std::ranges::stable_sort(found, {}, [&](TaskId other) { return graph.times[other]; });
  return {found.begin(), found.begin() + static_cast<std::ptrdiff_t>(std::min(found.size(), most))};
}

}  // namespace

TaskGraph::TaskGraph(const Problem& problem, Direction from) : direction(from) {
  const auto given =
      from == Direction::forward ? successors_from(problem.predecessors) : problem.predecessors;
  in_problem = by_positional_weight(problem.times, given);
  std::vector<TaskId> renumbered(in_problem.size());
  for (const TaskId task : in_problem) {
    renumbered[task] = size();
    times.push_back(problem.times[task]);
  }

  successors.resize(size());
  followers.assign(size(), TaskSet(size()));
  for (TaskId task = size(); task-- > 0;) {
    TaskSet direct(size());
    for (const TaskId later : given[in_problem[task]]) direct.insert(renumbered[later]);
    direct.for_each([&](TaskId later) {
      if (followers[task].contains(later)) return;
      successors[task].push_back(later);
      followers[task].insert(later);
      followers[task].insert_all(followers[later]);
    });
  }
  predecessors = successors_from(successors);
  for (TaskId task = 0; task < size(); ++task) dominators.push_back(dominators_of(task, *this));
}

Assignment TaskGraph::for_problem(const Assignment& assignment) const {
  const std::uint32_t last = stations_in(assignment) - 1;
  Assignment result(size());
  for (TaskId task = 0; task < size(); ++task)
    result[in_problem[task]] = direction == Direction::forward ? assignment[task] : last - assignment[task];
  return result;
}

}  // namespace simwarp::balancing
