// The simple assembly line balancing problem, in whole numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace simwarp::balancing {

using Ticks = std::int64_t;
using TaskId = std::uint32_t;

/// For each task, its station. They count from 0.
using Assignment = std::vector<std::uint32_t>;

/// Some time is above 0, their sum is below 2^52, and the precedences have no cycle.
struct Problem {
  std::vector<Ticks> times;
  std::vector<std::vector<TaskId>> predecessors;
};

/// Each task after its predecessors, and otherwise by number. Tasks on or behind a cycle are left out.
std::vector<TaskId> precedence_order(const std::vector<std::vector<TaskId>>& predecessors);

std::vector<std::vector<TaskId>> successors_from(const std::vector<std::vector<TaskId>>& predecessors);

std::uint32_t stations_in(const Assignment& assignment);
std::vector<Ticks> loads_of(const Problem& problem, const Assignment& assignment);
Ticks longest_load(const Problem& problem, const Assignment& assignment);

inline std::int64_t divide_up(std::int64_t amount, std::int64_t by) { return (amount + by - 1) / by; }

/// Counts the solver's steps. They alone steer it, and the clock can only end it, so a search that gets to
/// its end gives the same answer on every machine.
class Effort {
 public:
  /// `must_stop` is asked every few milliseconds, with the steps so far.
  explicit Effort(std::function<bool(std::int64_t)> must_stop) : must_stop_(std::move(must_stop)) {}

  void spend(std::int64_t steps) {
    constexpr std::int64_t steps_between_looks = 50'000;
    spent_ += steps;
    if (spent_ < next_look_) return;
    next_look_ = spent_ + steps_between_looks;
    is_over_ = is_over_ || must_stop_(spent_);
  }

  std::int64_t spent() const { return spent_; }
  bool is_over() const { return is_over_; }

 private:
  std::function<bool(std::int64_t)> must_stop_;
  std::int64_t spent_ = 0;
  std::int64_t next_look_ = 0;
  bool is_over_ = false;
};

}  // namespace simwarp::balancing
