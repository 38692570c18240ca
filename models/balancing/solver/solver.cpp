#include "models/balancing/solver/solver.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "models/balancing/solver/search.hpp"

namespace simwarp::balancing {
namespace {

/// Asks whether the tasks fit, from both ends of the line: one is often easier by orders of magnitude.
class Prober {
 public:
  Prober(const Problem& problem, Effort& effort)
      : problem_(problem),
        graphs_{TaskGraph(problem, Direction::forward), TaskGraph(problem, Direction::backward)},
        effort_(effort) {}

  /// Round 0 only looks at the bounds. Each later one takes twice the steps of the last.
  Attempt probe(Ticks takt, std::int64_t stations, std::uint32_t round) {
    constexpr std::array thrifts{0.02, 0.2, 0.002};
    const std::int64_t steps = std::int64_t{50'000} << std::min(round, 30U);
    if (bounds_.empty() || bounds_[0].takt() != takt || bounds_steps_ != steps) find_bounds(takt, steps);
    if (least_stations() > stations) return {Verdict::cannot_fit, {}};
    if (round == 0) return {};

    for (const Bounds& from_one_end : bounds_) {
      Attempt attempt =
          search_for_balance(from_one_end, stations, thrifts[round % thrifts.size()], steps, effort_);
      if (attempt.verdict != Verdict::open) return attempt;
    }
    return {};
  }

 private:
  void find_bounds(Ticks takt, std::int64_t steps) {
    const std::int64_t tasks = graphs_[0].size();
    effort_.spend(tasks * (tasks / 8 + 50));
    std::vector<Weighting> weightings = strongest_weightings(problem_.times, takt);
    if (auto better = relaxation_weighting(problem_.times, takt, weightings[0].stations(), steps, effort_))
      weightings.insert(weightings.begin(), std::move(*better));
    bounds_.clear();
    for (const TaskGraph& graph : graphs_) bounds_.emplace_back(graph, takt, weightings);
    bounds_steps_ = steps;
  }

  std::int64_t least_stations() const {
    TaskSet all(graphs_[0].size());
    std::vector<std::int64_t> through(graphs_[0].size(), -1);  // each task's own station is counted twice
    for (TaskId task = 0; task < through.size(); ++task) {
      all.insert(task);
      for (const Bounds& each : bounds_) through[each.graph().in_problem[task]] += each.stations_from(task);
    }
    return std::max({std::ranges::max(through), bounds_[0].stations_for(all), bounds_[1].stations_for(all)});
  }

  const Problem& problem_;
  std::array<TaskGraph, 2> graphs_;
  Effort& effort_;
  std::vector<Bounds> bounds_;  // from each end, kept while the takt and the steps stay
  std::int64_t bounds_steps_ = 0;
};

/// Bisects between the bound and the best balance, in rounds of growing effort. A question that stays open
/// counts as a no until the next round.
template <class Probe, class ValueOf>
void close_gap(Solution& best, const Effort& effort, const Probe& probe, const ValueOf& value_of) {
  for (std::uint32_t round = 0; !best.is_proven() && !effort.is_over(); ++round) {
    for (std::int64_t low = best.lower_bound; low < best.value && !effort.is_over();) {
      const std::int64_t target = std::midpoint(low, best.value - 1);
      Attempt attempt = probe(target, round);
      if (attempt.verdict == Verdict::fits) {
        best.assignment = std::move(attempt.assignment);
        best.value = value_of(best.assignment);
      } else {
        low = target + 1;
        if (attempt.verdict == Verdict::cannot_fit) best.lower_bound = low;
      }
    }
  }
}

/// Takes the longest task that is ready and fits, and opens a new station when there is none.
Assignment fill_greedily(const Problem& problem, Ticks takt) {
  const auto successors = successors_from(problem.predecessors);
  std::multimap<Ticks, TaskId, std::greater<>> ready;
  std::vector<std::size_t> waits_for;
  for (TaskId task = 0; task < problem.times.size(); ++task) {
    if (waits_for.emplace_back(problem.predecessors[task].size()) == 0)
      ready.emplace(problem.times[task], task);
  }
  Assignment assignment(problem.times.size());
  std::uint32_t station = 0;
  for (Ticks room = takt; !ready.empty();) {
    if (ready.lower_bound(room) == ready.end()) {
      ++station;
      room = takt;
    }
    const TaskId task = ready.extract(ready.lower_bound(room)).mapped();
    assignment[task] = station;
    room -= problem.times[task];
    for (const TaskId later : successors[task]) {
      if (--waits_for[later] == 0) ready.emplace(problem.times[later], later);
    }
  }
  return assignment;
}

/// Gives the last task of the fullest station that has several a station of its own.
void add_station(const Problem& problem, const std::vector<TaskId>& order, Assignment& assignment) {
  const std::vector<Ticks> loads = loads_of(problem, assignment);
  std::vector<bool> has_earlier(loads.size());
  std::optional<TaskId> moved;
  for (const TaskId task : order) {
    const std::uint32_t station = assignment[task];
    if (has_earlier[station] && (!moved || loads[station] >= loads[assignment[*moved]])) moved = task;
    has_earlier[station] = true;
  }
  const std::uint32_t split = assignment[*moved];
  for (std::uint32_t& station : assignment) station += station > split ? 1 : 0;
  assignment[*moved] = split + 1;
}

/// Every load is a multiple of the times' greatest common divisor, so the search counts in that.
struct CoarseProblem : Problem {
  explicit CoarseProblem(const Problem& given) : Problem(given) {
    for (const Ticks time : times) unit = std::gcd(unit, time);
    for (Ticks& time : times) work += time /= unit;
  }

  Ticks unit = 0;
  Ticks work = 0;
};

}  // namespace

Solution fewest_stations(const Problem& problem, Ticks takt, Effort& effort) {
  const CoarseProblem coarse(problem);
  takt = std::min(takt / coarse.unit, coarse.work);
  Solution best{fill_greedily(coarse, takt)};
  best.value = stations_in(best.assignment);
  best.lower_bound = divide_up(coarse.work, takt);

  Prober prober(coarse, effort);
  const auto probe = [&](std::int64_t stations, std::uint32_t round) {
    return prober.probe(takt, stations, round);
  };
  close_gap(best, effort, probe, stations_in);
  return best;
}

Solution shortest_takt(const Problem& problem, std::uint32_t stations, Effort& effort,
                       const Assignment& start) {
  const CoarseProblem coarse(problem);
  const std::vector<TaskId> order = precedence_order(coarse.predecessors);
  const auto takt_of = [&](const Assignment& assignment) { return longest_load(coarse, assignment); };
  Solution best{start.empty() ? Assignment(order.size()) : start};
  best.value = takt_of(best.assignment);
  best.lower_bound = std::max(std::ranges::max(coarse.times), divide_up(coarse.work, stations));
  for (Ticks low = best.lower_bound; low < best.value;) {
    const Ticks takt = std::midpoint(low, best.value - 1);
    Assignment filled = fill_greedily(coarse, takt);
    if (stations_in(filled) > stations) {
      low = takt + 1;
    } else {
      best.value = takt_of(filled);
      best.assignment = std::move(filled);
    }
  }

  Prober prober(coarse, effort);
  const auto probe = [&](Ticks takt, std::uint32_t round) { return prober.probe(takt, stations, round); };
  close_gap(best, effort, probe, takt_of);
  while (stations_in(best.assignment) < stations) add_station(coarse, order, best.assignment);
  best.value = takt_of(best.assignment) * coarse.unit;
  best.lower_bound *= coarse.unit;
  return best;
}

}  // namespace simwarp::balancing
