#include "models/balancing/solver/bounds.hpp"

#include <algorithm>

namespace simwarp::balancing {

// The stations' takts, end to end, are one machine on which no task may span two of them. On one machine it
// is best to do the tasks with the longest tails first.
Bounds::Bounds(const TaskGraph& graph, Ticks takt, const std::vector<Weighting>& weightings)
    : graph_(graph),
      takt_(takt),
      weightings_(weightings),
      tails_(graph.size()),
      stations_from_(graph.size()) {
  for (TaskId task = graph.size(); task-- > 0;) {
    Ticks tail = 0;
    Ticks work = 0;
    for (const TaskId later : by_tail_) {
      if (!graph.followers[task].contains(later)) continue;
      work += graph.times[later];
      tail = std::max(tail, work + tails_[later]);
    }
    if (tail % takt + graph.times[task] > takt) tail = divide_up(tail, takt) * takt;
    tails_[task] = tail;
    stations_from_[task] = std::max<std::int64_t>(1, divide_up(tail + graph.times[task], takt));
    const auto tail_of = [this](TaskId other) { return tails_[other]; };
    by_tail_.insert(std::ranges::lower_bound(by_tail_, tail, std::greater(), tail_of), task);
    for (std::size_t index = 0; index < weightings.size(); ++index)
      weightings_[index].weights[task] = weightings[index].weights[graph.in_problem[task]];
  }
}

std::int64_t Bounds::stations_for(const TaskSet& tasks) const {
  Ticks work = 0;
  Ticks span = 0;
  for (const TaskId task : by_tail_) {
    if (!tasks.contains(task)) continue;
    work += graph_.times[task];
    span = std::max(span, work + tails_[task]);
  }
  std::int64_t stations = divide_up(span, takt_);

  // The tasks so far must all be packed in front of the stations that the last of them needs behind it.
  for (const Weighting& weighting : weightings_) {
    std::int64_t weight = 0;
    for (const TaskId task : by_tail_) {
      if (!tasks.contains(task) || weighting.weights[task] == 0) continue;
      weight += weighting.weights[task];
      const std::int64_t behind = stations_from_[task] - 1;
      while (weight > (stations - behind) * weighting.capacity) ++stations;
    }
  }
  return stations;
}

}  // namespace simwarp::balancing
