#include "models/balancing/balances.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <span>

#include "models/balancing/levelling.hpp"
#include "models/balancing/screening.hpp"
#include "models/balancing/solver/solver.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::balancing {
namespace {

// Small buffers call for much regard to the spread of times, and large ones for little.
constexpr auto aims =
    std::to_array<Aim>({{0.1, 0}, {0.25, 0}, {0.5, 0}, {1, 0}, {2, 0}, {0, 0.05}, {0.25, 0.03}, {1, 0.05}});

std::string name_of(const Aim& aim) {
  return (aim.deviations > 0 ? fmt::format("even load + {} sd", aim.deviations) : "even loads") +
         (aim.bowl > 0 ? ", lighter middle" : "");
}

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  bool has_passed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count() >= seconds_ || interrupted();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  double seconds_;
};

Solution solve(const Problem& problem, const Goal& goal, const Deadline& deadline) {
  Effort effort([&](std::int64_t /*steps*/) { return deadline.has_passed(); });
  return goal.takt ? fewest_stations(problem, static_cast<Ticks>(*goal.takt), effort)
                   : shortest_takt(problem, *goal.stations, effort);
}

/// The search fills each station to the brim and leaves the idle time to the last. This shares it out, in a
/// set number of steps and not of seconds, so that a proven answer is the same every time.
Assignment with_shorter_takt(const Problem& problem, const Assignment& assignment, const Deadline& deadline) {
  constexpr std::int64_t most_steps = 30'000'000;
  Effort effort([&](std::int64_t steps) { return steps > most_steps || deadline.has_passed(); });
  return shortest_takt(problem, stations_in(assignment), effort, assignment).assignment;
}

/// Levels the first candidate for each aim in turn, and adds what is new.
void add_variants(const TaskList& list, const Problem& problem, Ticks most_load, std::size_t attempts,
                  const Deadline& deadline, std::vector<Candidate>& candidates) {
  for (std::size_t attempt = 0; attempt < attempts && !deadline.has_passed(); ++attempt) {
    const Aim& aim = aims[attempt % aims.size()];
    Assignment other = level(list, problem, candidates[0].assignment, most_load, aim, attempt + 1);
    if (std::ranges::count(candidates, other, &Candidate::assignment) == 0)
      candidates.push_back({name_of(aim), std::move(other)});
  }
}

/// The first stays, as the measure of what the others gain.
void keep_most_promising(const TaskList& list, const Coupling& coupling, Micros takt, std::size_t most,
                         std::vector<Candidate>& candidates) {
  const Screening screening(list);
  std::multimap<double, Candidate> by_interval;
  for (Candidate& candidate : std::span(candidates).subspan(1)) {
    const double interval = screening.interval_of(candidate.assignment, coupling, takt);
    by_interval.emplace(interval, std::move(candidate));
  }
  candidates.resize(1);
  for (auto& [interval, candidate] : by_interval) {
    if (candidates.size() < most) candidates.push_back(std::move(candidate));
  }
}

}  // namespace

void check_goal(const TaskList& list, const Goal& goal) {
  if (!goal.takt) {
    if (*goal.stations <= list.tasks.size()) return;
    tables::refuse("{} stations are more than the {} tasks can fill", *goal.stations, list.tasks.size());
  }
  const std::vector<Ticks> times = list.problem().times;
  const auto is_too_long = [&](Ticks time) { return static_cast<double>(time) > *goal.takt; };
  const auto too_long = std::ranges::count_if(times, is_too_long);
  if (too_long == 0) return;
  const auto longest = std::ranges::max_element(times);
  tables::refuse("task {} takes {} s{}, which is longer than the takt of {} s{}; split it, or raise the takt",
                 tables::quote(list.tasks[static_cast<std::size_t>(longest - times.begin())].name),
                 in_seconds(static_cast<double>(*longest)), list.varies() ? " on average" : "",
                 in_seconds(*goal.takt), too_long > 1 ? fmt::format(" ({} tasks are)", too_long) : "");
}

Balances find_balances(const TaskList& list, const Goal& goal, const Coupling& coupling,
                       const Allowance& allowance) {
  const Deadline deadline(allowance.all_seconds);
  const Problem problem = list.problem();
  const Solution solution =
      solve(problem, goal, Deadline(std::min(allowance.search_seconds, allowance.all_seconds)));
  Assignment even =
      goal.takt ? with_shorter_takt(problem, solution.assignment, deadline) : solution.assignment;
  even = level(list, problem, even, longest_load(problem, even), Aim(), 0);
  Balances balances{solution.value, solution.lower_bound, {{name_of(Aim()), even}}};

  // Where times vary, a station that is steady may well carry a little more than the shortest takt.
  const Ticks most_load = goal.takt ? static_cast<Ticks>(*goal.takt) : solution.value + solution.value / 20;
  if (list.varies())
    add_variants(list, problem, most_load, 6 * (allowance.candidates - 1), deadline, balances.candidates);

  if (!goal.takt) {  // an unfinished search can be beaten
    const auto takt_of = [&](const Candidate& each) { return longest_load(problem, each.assignment); };
    std::iter_swap(balances.candidates.begin(), std::ranges::min_element(balances.candidates, {}, takt_of));
    balances.value = takt_of(balances.candidates[0]);
  }
  keep_most_promising(list, coupling, goal.takt.value_or(static_cast<Micros>(balances.value)),
                      allowance.candidates, balances.candidates);
  return balances;
}

}  // namespace simwarp::balancing
