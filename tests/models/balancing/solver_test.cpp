#include "models/balancing/solver/solver.hpp"

#include <gtest/gtest.h>

#include <simwarp/simwarp.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/balancing/levelling.hpp"
#include "models/balancing/screening.hpp"
#include "models/balancing/solver/search.hpp"

namespace simwarp::balancing {
namespace {

Effort endless_effort() {
  return Effort([](std::int64_t /*steps*/) { return false; });
}

/// With equal times, times of 0, implied precedences and numbers in any order.
Problem random_problem(Random& random, std::int64_t tasks) {
  const Ticks longest = std::array{3, 12, 100, 5'000, 90'000'000}[random.randint(0, 4)];
  const Ticks shortest = random.draw(0.5) ? 0 : longest / 3;
  const double density = std::array{0.0, 0.1, 0.25, 0.6}[random.randint(0, 3)];
  Problem problem{std::vector<Ticks>(tasks), std::vector<std::vector<TaskId>>(tasks)};
  std::vector<TaskId> order;
  for (TaskId task = 0; task < tasks; ++task) order.insert(order.begin() + random.randint(0, task), task);
  for (std::size_t place = 0; place < order.size(); ++place) {
    problem.times[order[place]] = random.randint(shortest, longest);
    for (std::size_t earlier = 0; earlier < place; ++earlier) {
      if (random.draw(density)) problem.predecessors[order[place]].push_back(order[earlier]);
    }
  }
  problem.times[0] = std::max<Ticks>(problem.times[0], 1);
  return problem;
}

Ticks random_takt(Random& random, const Problem& problem) {
  const Ticks longest = std::ranges::max(problem.times);
  return random.randint(longest, longest * random.randint(1, 3));
}

/// Over every set of tasks that can be done first: its fewest stations, and then the least load of the last.
std::int64_t stations_by_brute_force(const Problem& problem, Ticks takt) {
  const std::size_t tasks = problem.times.size();
  std::vector<std::pair<std::int64_t, Ticks>> best(std::size_t{1} << tasks, {INT64_MAX, 0});
  best[0] = {1, 0};
  for (std::size_t done = 0; done < best.size(); ++done) {
    const auto [stations, load] = best[done];
    const auto is_done = [&](TaskId task) { return (done >> task & 1U) != 0; };
    for (TaskId task = 0; task < tasks && stations != INT64_MAX; ++task) {
      const Ticks time = problem.times[task];
      if (is_done(task) || time > takt || !std::ranges::all_of(problem.predecessors[task], is_done)) continue;
      auto& next = best[done | std::size_t{1} << task];
      next = std::min(next,
                      load + time <= takt ? std::pair(stations, load + time) : std::pair(stations + 1, time));
    }
  }
  return best.back().first;
}

void expect_valid(const Problem& problem, const Assignment& assignment, std::int64_t stations, Ticks takt) {
  ASSERT_EQ(assignment.size(), problem.times.size());
  EXPECT_EQ(stations_in(assignment), stations);
  EXPECT_LE(longest_load(problem, assignment), takt);
  for (std::uint32_t station = 0; station < stations; ++station)
    EXPECT_GT(std::ranges::count(assignment, station), 0) << "station " << station;
  for (TaskId task = 0; task < assignment.size(); ++task) {
    for (const TaskId earlier : problem.predecessors[task]) EXPECT_LE(assignment[earlier], assignment[task]);
  }
}

TEST(Solver, ProvesTheFewestStationsThatBruteForceFinds) {
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Problem problem = random_problem(random, random.randint(1, 14));
    const Ticks takt = random_takt(random, problem);
    Effort effort = endless_effort();
    const Solution solution = fewest_stations(problem, takt, effort);
    ASSERT_EQ(solution.value, stations_by_brute_force(problem, takt));
    ASSERT_TRUE(solution.is_proven());
    expect_valid(problem, solution.assignment, solution.value, takt);
  }
}

TEST(Solver, ProvesTheShortestTaktThatBruteForceFinds) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Problem problem = random_problem(random, random.randint(1, 13));
    const auto stations = static_cast<std::uint32_t>(random.randint(1, std::ssize(problem.times)));
    Effort effort = endless_effort();
    const Solution solution = shortest_takt(problem, stations, effort);
    ASSERT_TRUE(solution.is_proven());
    expect_valid(problem, solution.assignment, stations, solution.value);
    ASSERT_GT(stations_by_brute_force(problem, solution.value - 1), stations);
  }
}

// The solver stops as soon as one end, or the bounds, have the answer. That would hide a fault of the other.
TEST(Search, DecidesRightlyFromEitherEndOnItsOwn) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Problem problem = random_problem(random, random.randint(8, 15));
    const Ticks takt = random_takt(random, problem);
    const std::int64_t fewest = stations_by_brute_force(problem, takt);
    for (const Direction direction : {Direction::forward, Direction::backward}) {
      const TaskGraph graph(problem, direction);
      const Bounds bounds(graph, takt, strongest_weightings(problem.times, takt));
      Effort effort = endless_effort();
      const Attempt attempt = search_for_balance(bounds, fewest, 0.02, INT32_MAX, effort);
      ASSERT_EQ(attempt.verdict, Verdict::fits);
      expect_valid(problem, attempt.assignment, fewest, takt);
      ASSERT_EQ(search_for_balance(bounds, fewest - 1, 0.02, INT32_MAX, effort).verdict, Verdict::cannot_fit);
    }
  }
}

TEST(Packing, NoTasksThatFitInAStationWeighMoreThanItsCapacity) {
  int relaxations = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const Problem problem = random_problem(random, 10);
    const Ticks takt = random_takt(random, problem);
    Effort effort = endless_effort();
    std::vector<Weighting> weightings = strongest_weightings(problem.times, takt);
    if (const auto relaxed = relaxation_weighting(problem.times, takt, 0, INT32_MAX, effort)) {
      weightings.push_back(*relaxed);
      ++relaxations;
    }
    for (const Weighting& weighting : weightings) {
      for (std::size_t set = 0; set < 1024; ++set) {
        Ticks load = 0;
        std::int64_t weight = 0;
        for (std::size_t task = 0; task < 10; ++task) {
          if ((set >> task & 1U) == 0) continue;
          load += problem.times[task];
          weight += weighting.weights[task];
        }
        ASSERT_TRUE(load > takt || weight <= weighting.capacity) << "seed " << seed << ", set " << set;
      }
    }
  }
  EXPECT_EQ(relaxations, 500);
}

TEST(Packing, TheRelaxationReachesItsOptimum) {
  // Six tasks of 7 stand alone but for one of 3 each, and the other nine of 3 go three to a station.
  std::vector<Ticks> times(6, 7);
  times.resize(21, 3);
  Effort effort = endless_effort();
  EXPECT_NEAR(relaxation_weighting(times, 10, 0, INT32_MAX, effort)->stations(), 9, 1e-5);
}

/// The solver starts from the tasks in the order of their numbers, which must not give the answer away.
Problem renumbered(const Problem& problem, Random& random) {
  std::vector<TaskId> numbers;
  for (TaskId task = 0; task < problem.times.size(); ++task)
    numbers.insert(numbers.begin() + random.randint(0, task), task);
  Problem result = problem;
  for (TaskId task = 0; task < numbers.size(); ++task) {
    result.times[numbers[task]] = problem.times[task];
    result.predecessors[numbers[task]] = problem.predecessors[task];
    for (TaskId& earlier : result.predecessors[numbers[task]]) earlier = numbers[earlier];
  }
  return result;
}

/// Stations that are full to the brim, cut into tasks, with precedences that this balance keeps.
Problem planted_problem(Random& random, std::int64_t stations, Ticks takt) {
  Problem problem;
  for (std::int64_t station = 0; station < stations; ++station) {
    for (Ticks room = takt; room > 0; room -= problem.times.back()) {
      const std::int64_t earlier = std::ssize(problem.times);
      problem.times.push_back(std::min(room, random.randint(1, takt / 2)));
      std::vector<TaskId>& predecessors = problem.predecessors.emplace_back();
      if (earlier >= 12) predecessors.push_back(static_cast<TaskId>(earlier - random.randint(1, 12)));
    }
  }
  return renumbered(problem, random);
}

TEST(Solver, FindsABalanceWithNoIdleTimeAmongOverAHundredTasks) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Problem problem = planted_problem(random, 30, 200);
    Effort effort([](std::int64_t steps) { return steps > 1'000'000'000; });
    expect_valid(problem, fewest_stations(problem, 200, effort).assignment, 30, 200);
    expect_valid(problem, shortest_takt(problem, 30, effort).assignment, 30, 200);
  }
}

TEST(Solver, GivesAValidBalanceAndATrueBoundWheneverItIsStopped) {
  Random random(1);
  const Problem problem = planted_problem(random, 60, 1000);
  int unproven = 0;
  for (std::int64_t most_steps = 1; most_steps < 10'000'000; most_steps *= 3) {
    const auto must_stop = [&](std::int64_t steps) { return steps >= most_steps; };
    Effort for_stations(must_stop);
    const Solution fewest = fewest_stations(problem, 1000, for_stations);
    expect_valid(problem, fewest.assignment, fewest.value, 1000);
    EXPECT_EQ(fewest.lower_bound, 60);
    Effort for_takt(must_stop);
    const Solution shortest = shortest_takt(problem, 60, for_takt);
    expect_valid(problem, shortest.assignment, 60, shortest.value);
    EXPECT_EQ(shortest.lower_bound, 1000);
    unproven += fewest.is_proven() ? 0 : 1;
  }
  EXPECT_GT(unproven, 0);
}

TaskList list_with_spread(const Problem& problem, const std::vector<double>& deviations) {
  TaskList list{.predecessors = problem.predecessors};
  for (std::size_t task = 0; task < problem.times.size(); ++task)
    list.tasks.push_back(
        {"", {{static_cast<double>(problem.times[task]), deviations[task] * deviations[task]}}});
  return list;
}

TEST(Levelling, KeepsTheStationsThePrecedencesAndTheTakt) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Problem problem = random_problem(random, random.randint(1, 20));
    const Ticks takt = random_takt(random, problem);
    Effort effort = endless_effort();
    const Solution start = fewest_stations(problem, takt, effort);
    std::vector<double> deviations(problem.times.begin(), problem.times.end());
    for (double& deviation : deviations) deviation *= random.uniform01();
    const TaskList list = list_with_spread(problem, deviations);
    expect_valid(problem, level(list, problem, start.assignment, takt, {2, 0.05}, seed), start.value, takt);
  }
}

TEST(Levelling, GivesLessWorkToTheStationThatVaries) {
  const Problem problem{std::vector<Ticks>(8, 10), std::vector<std::vector<TaskId>>(8)};
  const TaskList list = list_with_spread(problem, {20, 0, 0, 0, 0, 0, 0, 0});
  const Assignment start{0, 0, 0, 0, 0, 0, 1, 1};
  EXPECT_EQ(loads_of(problem, level(list, problem, start, 60, {0, 0}, 1)), (std::vector<Ticks>{40, 40}));
  const Assignment wary = level(list, problem, start, 60, {1, 0}, 1);
  EXPECT_EQ(loads_of(problem, wary)[wary[0]], 30);
}

TEST(Levelling, EvensOutALongLineWithNoIdleTime) {
  // Only swaps fit. Every other station has the two tasks that vary, and should give one away.
  Problem problem{std::vector<Ticks>(2000, 10), std::vector<std::vector<TaskId>>(2000)};
  std::vector<double> deviations;
  Assignment start;
  for (TaskId task = 0; task < 2000; ++task) {
    deviations.push_back(task % 4 < 2 ? 20 : 0);
    start.push_back(task / 2);
    problem.times[task] = task % 2 == 0 ? 1 + task / 4 % 9 : 19 - task / 4 % 9;
  }
  const Assignment even = level(list_with_spread(problem, deviations), problem, start, 20, {1, 0}, 1);
  int still_together = 0;
  for (TaskId task = 0; task < 2000; task += 4) still_together += even[task] == even[task + 1] ? 1 : 0;
  EXPECT_LT(still_together, 250);
}

TEST(Screening, BuffersSmoothLotsAndAPaceWaitsForItsSlowestStation) {
  // Product A takes 9 and then 1, and B takes 1 and then 9.
  const TaskList list{.tasks = {{"", {{9}, {1}}}, {"", {{1}, {9}}}},
                      .predecessors = {{}, {0}},
                      .shares = {0.5, 0.5},
                      .sequence = {0, 0, 1, 1}};
  const Screening screening(list);
  // In each repeat the stations hold A and B, A and A, B and A, and B and B.
  EXPECT_NEAR(screening.interval_of({0, 1}, {.buffer = 0}, 0), (9 + 9 + 1 + 9) / 4.0, 0.01);
  EXPECT_NEAR(screening.interval_of({0, 1}, {.is_paced = true}, 5), (9 + 9 + 5 + 9) / 4.0, 1e-9);
  EXPECT_NEAR(screening.interval_of({0, 1}, {.buffer = tables::unlimited}, 0), 5, 0.01);
}

TEST(Screening, TwoStationsWithoutABufferTakeTheLongerOfTheirTimes) {
  const TaskList list = list_with_spread({{1000, 1000}, {{}, {0}}}, {300, 300});
  // The mean of the larger of two like lognormals.
  const double expected = 1000 * (1 + std::erf(std::sqrt(std::log(1.09)) / 2));
  EXPECT_NEAR(Screening(list).interval_of({0, 1}, {}, 0), expected, 10);
}

}  // namespace
}  // namespace simwarp::balancing
