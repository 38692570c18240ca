#include "models/balancing/balances.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "models/balancing/levelling.hpp"
#include "models/balancing/solver/solver.hpp"
#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::balancing {
namespace {

struct NamedAim {
  std::string_view name;
  Aim aim;
};

constexpr auto aims = std::to_array<NamedAim>({
    {"even loads", {0, 0}},
    {"even load + 1 sd", {1, 0}},
    {"even load + 1 sd, lighter middle", {1, 0.05}},
    {"even load + 2 sd", {2, 0}},
    {"even loads, lighter middle", {0, 0.05}},
    {"even load + 0.5 sd", {0.5, 0}},
    {"even load + 2 sd, lighter middle", {2, 0.05}},
});

Solution solve(const Problem& problem, const Goal& goal, double seconds) {
  const auto start = std::chrono::steady_clock::now();
  Effort effort([&](std::int64_t /*steps*/) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return taken.count() >= seconds || interrupted();
  });
  return goal.takt ? fewest_stations(problem, static_cast<Ticks>(*goal.takt), effort)
                   : shortest_takt(problem, *goal.stations, effort);
}

/// The search fills each station to the brim and leaves the idle time to the last. This shares it out, in a
/// set number of steps and not of seconds, so that a proven answer is the same every time.
Assignment with_shorter_takt(const Problem& problem, const Assignment& assignment) {
  constexpr std::int64_t most_steps = 30'000'000;
  Effort effort([](std::int64_t steps) { return steps > most_steps || interrupted(); });
  return shortest_takt(problem, stations_in(assignment), effort, assignment).assignment;
}

}  // namespace

void check_goal(const TaskList& list, const Goal& goal) {
  if (!goal.takt) {
    if (*goal.stations <= list.tasks.size()) return;
    line::refuse("{} stations are more than the {} tasks can fill", *goal.stations, list.tasks.size());
  }
  const std::vector<Ticks> times = list.problem().times;
  const auto is_too_long = [&](Ticks time) { return static_cast<double>(time) > *goal.takt; };
  const auto too_long = std::ranges::count_if(times, is_too_long);
  if (too_long == 0) return;
  const auto longest = std::ranges::max_element(times);
  line::refuse("task {} takes {} s{}, which is longer than the takt of {} s{}; split it, or raise the takt",
               line::quote(list.tasks[static_cast<std::size_t>(longest - times.begin())].name),
               in_seconds(static_cast<double>(*longest)), list.varies() ? " on average" : "",
               in_seconds(*goal.takt), too_long > 1 ? fmt::format(" ({} tasks are)", too_long) : "");
}

Balances find_balances(const TaskList& list, const Goal& goal, double seconds, std::size_t most_candidates) {
  const Problem problem = list.problem();
  const Solution solution = solve(problem, goal, seconds);
  Assignment even = goal.takt ? with_shorter_takt(problem, solution.assignment) : solution.assignment;
  even = level(list, problem, even, longest_load(problem, even), aims[0].aim, 0);
  Balances balances{solution.value, solution.lower_bound, {{std::string(aims[0].name), even}}};

  // Where times vary, a station that is steady may well carry a little more than the shortest takt.
  const Ticks most_load = goal.takt ? static_cast<Ticks>(*goal.takt) : solution.value + solution.value / 20;
  const std::size_t attempts = list.varies() ? std::max(2 * most_candidates, aims.size()) : 0;
  for (std::size_t attempt = 1; attempt < attempts && !interrupted(); ++attempt) {
    if (balances.candidates.size() == most_candidates) break;
    const auto& [name, aim] = aims[attempt % aims.size()];
    Assignment other = level(list, problem, even, most_load, aim, attempt);
    if (std::ranges::count(balances.candidates, other, &Candidate::assignment) == 0)
      balances.candidates.push_back({std::string(name), std::move(other)});
  }

  if (!goal.takt) {  // an unfinished search can be beaten
    const auto takt_of = [&](const Candidate& each) { return longest_load(problem, each.assignment); };
    std::swap(balances.candidates[0], *std::ranges::min_element(balances.candidates, {}, takt_of));
    balances.value = takt_of(balances.candidates[0]);
  }
  return balances;
}

}  // namespace simwarp::balancing
