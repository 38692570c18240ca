#include "models/balancing/levelling.hpp"

#include <simwarp/simwarp.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace simwarp::balancing {
namespace {

class Leveller {
 public:
  Leveller(const TaskList& list, const Problem& problem, const Assignment& start, Ticks most_load,
           const Aim& aim, std::uint64_t seed)
      : list_(list),
        problem_(problem),
        successors_(successors_from(problem.predecessors)),
        most_load_(most_load),
        aim_(aim),
        random_(seed),
        assignment_(start),
        stations_(stations_in(start), Station{.product_loads = std::vector<double>(list.shares.size())}) {
    const auto count = static_cast<double>(stations_.size());
    mean_load_ = static_cast<double>(std::reduce(problem.times.begin(), problem.times.end())) / count;
    task_share_ = count / static_cast<double>(start.size());
    for (std::size_t index = 0; index < stations_.size(); ++index) {
      const double off_middle = (2 * static_cast<double>(index) + 1) / count - 1;
      stations_[index].weight = 1 + aim.bowl * (1 - off_middle * off_middle);
    }
    for (TaskId task = 0; task < start.size(); ++task) enter(task, start[task]);
  }

  Assignment anneal() {
    temperature_ = task_share_ * task_share_;
    may_overload_ = true;
    return run(steps_to_take());
  }

  Assignment descend() { return run(steps_to_take() / 4); }

 private:
  Assignment run(std::size_t steps) {
    const double cooling = std::pow(1e-4, 1 / static_cast<double>(steps));
    Assignment best = assignment_;
    double least_cost = 0;
    for (std::size_t step = 0; step < steps; ++step, temperature_ *= cooling) {
      try_a_change();
      if (overloaded_ > 0 || cost_ > least_cost - 1e-12) continue;
      least_cost = cost_;
      for (const TaskId task : moved_since_best_) best[task] = assignment_[task];
      moved_since_best_.clear();
    }
    return best;
  }

  struct Station {
    std::vector<TaskId> tasks{};
    Ticks load = 0;
    std::vector<double> product_loads;
    double variance = 0;  // within products
    double weight = 1;
  };

  std::size_t steps_to_take() const {
    std::size_t neighbours = 0;
    for (const auto& later : successors_) neighbours += 2 * later.size();
    const std::size_t tasks = assignment_.size();
    const std::size_t price =
        20 + 4 * list_.shares.size() + neighbours / tasks + tasks / stations_.size() / 4;
    return std::min(2'000 * tasks, 12'000'000 / price);
  }

  std::size_t pick(std::size_t count) {
    return static_cast<std::size_t>(random_.randint(0, static_cast<std::int64_t>(count) - 1));
  }

  void count_in(TaskId task, Station& station, int sign) {
    overloaded_ -= station.load > most_load_ ? 1 : 0;
    station.load += sign * problem_.times[task];
    overloaded_ += station.load > most_load_ ? 1 : 0;
    for (std::size_t product = 0; product < list_.shares.size(); ++product) {
      const Moments& time = list_.tasks[task].times[product];
      station.product_loads[product] += sign * time.mean;
      station.variance += sign * list_.shares[product] * time.variance;
    }
  }

  void enter(TaskId task, std::uint32_t station) {
    assignment_[task] = station;
    stations_[station].tasks.push_back(task);
    count_in(task, stations_[station], 1);
  }

  void move(TaskId task, std::uint32_t station) {
    std::erase(stations_[assignment_[task]].tasks, task);
    count_in(task, stations_[assignment_[task]], -1);
    enter(task, station);
  }

  /// The first and last station that the task could go to.
  std::pair<std::uint32_t, std::uint32_t> range_of(TaskId task) const {
    std::uint32_t first = 0;
    auto last = static_cast<std::uint32_t>(stations_.size() - 1);
    for (const TaskId earlier : problem_.predecessors[task]) first = std::max(first, assignment_[earlier]);
    for (const TaskId later : successors_[task]) last = std::min(last, assignment_[later]);
    return {first, last};
  }

  /// An overload is allowed on the way, at a price: in a tight balance no single change may fit.
  double cost_of(const Station& station) const {
    const auto load = static_cast<double>(station.load);
    double variance = station.variance;
    for (std::size_t product = 0; product < list_.shares.size(); ++product)
      variance += list_.shares[product] * std::pow(station.product_loads[product] - load, 2);
    const double strain =
        station.weight * (load + aim_.deviations * std::sqrt(std::max(variance, 0.0))) / mean_load_;
    const double overload = static_cast<double>(std::max<Ticks>(station.load - most_load_, 0)) / mean_load_;
    return strain * strain * strain * strain + 4 * task_share_ * overload;
  }

  void try_a_change() {
    const auto task = static_cast<TaskId>(pick(assignment_.size()));
    const std::uint32_t from = assignment_[task];
    const auto [first, last] = range_of(task);
    if (first == last) return;
    auto to = static_cast<std::uint32_t>(first + pick(last - first));
    to += to >= from ? 1 : 0;
    std::optional<TaskId> other;
    if (stations_[from].tasks.size() == 1 || random_.draw(0.5))
      other = stations_[to].tasks[pick(stations_[to].tasks.size())];

    const double before = cost_of(stations_[from]) + cost_of(stations_[to]);
    move(task, to);
    if (other) {
      const auto [least, most] = range_of(*other);
      if (from < least || from > most) return move(task, from);
      move(*other, from);
    }
    const double rise = cost_of(stations_[from]) + cost_of(stations_[to]) - before;
    if ((may_overload_ || overloaded_ == 0) && (rise <= 0 || rise < temperature_ * random_.negexp(1))) {
      cost_ += rise;
      moved_since_best_.push_back(task);
      if (other) moved_since_best_.push_back(*other);
    } else {
      move(task, from);
      if (other) move(*other, to);
    }
  }

  const TaskList& list_;
  const Problem& problem_;
  std::vector<std::vector<TaskId>> successors_;
  Ticks most_load_;
  Aim aim_;
  Random random_;
  Assignment assignment_;
  std::vector<Station> stations_;
  double mean_load_ = 0;
  double task_share_ = 0;  // of a station's load, for a task of mean length
  double temperature_ = 0;
  bool may_overload_ = false;
  double cost_ = 0;  // less that of the start
  int overloaded_ = 0;
  std::vector<TaskId> moved_since_best_;
};

}  // namespace

Assignment level(const TaskList& list, const Problem& problem, const Assignment& start, Ticks most_load,
                 const Aim& aim, std::uint64_t seed) {
  // On a long, tight line the annealing may never get rid of all its overloads at once.
  const Assignment annealed = Leveller(list, problem, start, most_load, aim, seed).anneal();
  return Leveller(list, problem, annealed, most_load, aim, seed).descend();
}

}  // namespace simwarp::balancing
