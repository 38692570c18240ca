#include "models/balancing/tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::balancing {
namespace {

double variance_of(const tables::Distribution::Law& law) {
  using Family = tables::Distribution::Kind;
  const double a = law.a;
  const double b = law.b;
  switch (law.kind) {
    case Family::fixed: return 0;
    case Family::exponential: return a * a;
    case Family::uniform: return (b - a) * (b - a) / 12;
    case Family::triangular: return ((b - a) * (b - a) + (law.c - a) * (law.c - b)) / 18;
    case Family::normal: return b * b - law.mean * (law.mean - a);  // cut off at 0
    case Family::lognormal: return law.mean * law.mean * std::expm1(b * b);
    case Family::gamma: return a * b * b;
    case Family::weibull: return b * b * std::tgamma(1 + 2 / a) - law.mean * law.mean;
    case Family::samples:
    case Family::replay: break;
  }
  double squares = 0;
  for (const Micros value : *law.values) squares += (value - law.mean) * (value - law.mean);
  return squares / static_cast<double>(law.values->size());
}

bool is_constant(const Task& task) {
  return std::ranges::all_of(
      task.times, [&](const Moments& time) { return time.variance == 0 && time.mean == task.times[0].mean; });
}

}  // namespace

void Moments::check_spread() const {
  if (variance > 10'000 * mean * mean) throw InputError("sd must be at most 100 times the mean");
}

Moments Moments::of(const tables::Distribution& time) {
  return {time.mean(), variance_of(*time.law()) * time.law()->factor * time.law()->factor};
}

bool TaskList::varies() const { return !std::ranges::all_of(tasks, is_constant); }

Moments TaskList::time_of(const std::vector<TaskId>& chosen, std::size_t product) const {
  Moments sum;
  for (const TaskId task : chosen) {
    sum.mean += tasks[task].times[product].mean;
    sum.variance += tasks[task].times[product].variance;
  }
  return sum;
}

Moments TaskList::time_of(const std::vector<TaskId>& chosen) const {
  Moments mixed;
  for (std::size_t product = 0; product < shares.size(); ++product)
    mixed.mean += shares[product] * time_of(chosen, product).mean;
  for (std::size_t product = 0; product < shares.size(); ++product) {
    const Moments own = time_of(chosen, product);
    mixed.variance += shares[product] * (own.variance + (own.mean - mixed.mean) * (own.mean - mixed.mean));
  }
  return mixed;
}

Problem TaskList::problem() const {
  std::vector<double> means;
  for (TaskId task = 0; task < tasks.size(); ++task) means.push_back(time_of({task}).mean);
  // Without this rounding, six tasks of normal(10s, 2s) would miss a takt of 60 s by microseconds. A mean of
  // whole milliseconds is one that the user typed, and stays.
  const double step = std::max(1.0, std::pow(10, std::floor(std::log10(std::ranges::max(means))) - 3));
  Problem problem{{}, predecessors};
  for (TaskId task = 0; task < tasks.size(); ++task) {
    const bool is_exact = is_constant(tasks[task]) || std::llround(means[task]) % 1000 == 0;
    const double unit = is_exact ? 1 : step;
    problem.times.push_back(std::llround(std::round(means[task] / unit) * unit));
  }
  return problem;
}

std::vector<std::vector<TaskId>> TaskList::by_station(const Assignment& assignment) const {
  std::vector<std::vector<TaskId>> stations(stations_in(assignment));
  for (const TaskId task : precedence_order(predecessors)) stations[assignment[task]].push_back(task);
  return stations;
}

std::string in_seconds(double span) {
  std::string text = fmt::format("{:.6f}", span / tables::second);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace simwarp::balancing
