// A set of tasks, as bits whose words the search can store end to end.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "models/balancing/solver/problem.hpp"

namespace simwarp::balancing {

class TaskSet {
 public:
  static constexpr TaskId end = UINT32_MAX;

  /// An empty set, with room for this many tasks.
  explicit TaskSet(std::size_t tasks) : words_(tasks / 64 + 1) {}

  bool contains(TaskId task) const { return (words_[task / 64] & bit(task)) != 0; }
  void insert(TaskId task) { words_[task / 64] |= bit(task); }
  void erase(TaskId task) { words_[task / 64] &= ~bit(task); }
  void clear() { std::ranges::fill(words_, 0); }

  void insert_all(const TaskSet& other) {
    for (std::size_t word = 0; word < words_.size(); ++word) words_[word] |= other.words_[word];
  }

  /// The least member that is not below `task`, or `end`.
  TaskId first_from(TaskId task) const {
    std::size_t word = task / 64;
    std::uint64_t bits = words_[word] & ~(bit(task) - 1);
    while (bits == 0) {
      if (++word == words_.size()) return end;
      bits = words_[word];
    }
    return static_cast<TaskId>(word * 64) + static_cast<TaskId>(std::countr_zero(bits));
  }

  /// By rising number.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (TaskId task = first_from(0); task != end; task = first_from(task + 1)) visit(task);
  }

  std::span<const std::uint64_t> words() const { return words_; }
  void assign(std::span<const std::uint64_t> words) { std::ranges::copy(words, words_.begin()); }

 private:
  static std::uint64_t bit(TaskId task) { return std::uint64_t{1} << (task % 64); }

  std::vector<std::uint64_t> words_;
};

}  // namespace simwarp::balancing
