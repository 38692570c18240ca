// Simula's sequencing set: the notices of one LP in the order they will run.
//
// Ties are settled by position alone, so the near notices are simply kept in order, in a short array with the
// next to run last. The array floats in its room, so a new notice can enter from the nearer end. What does
// not fit there lies beyond the horizon, in FarNotices.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/process/process.hpp>

#include <cstdint>

namespace simwarp::detail {

class FarNotices;

struct Notice {
  Time time;
  Process* process;
};

class SequencingSet {
 public:
  SequencingSet() = default;
  ~SequencingSet();
  SequencingSet(const SequencingSet&) = delete;
  SequencingSet& operator=(const SequencingSet&) = delete;

  /// In an empty set: no process, for ever from now.
  const Notice& first() const { return first_; }

  /// Behind all notices of that time or earlier; with `prior`, ahead of those of that time.
  void insert(Process& process, Time time, bool prior) {
    if (time >= first_.time || near_ + size_ == room_ + capacity_) [[unlikely]]
      return insert_in_general(process, time, prior);
    process.due_ = time;
    near_[size_++] = first_ = {time, &process};
  }
  void insert_beside(Process& process, const Process& neighbour, bool behind);

  void remove(Process& process) {
    if (first_.process != &process || size_ == 1) [[unlikely]]
      return remove_in_general(process);
    process.due_ = Process::no_notice;
    first_ = near_[--size_ - 1];
  }

  /// Moves the notice of `process` behind all those up to `time`: the whole work of a hold.
  void postpone(Process& process, Time time) {
    if (first_.process != &process || time >= horizon_) [[unlikely]]
      return reinsert(process, time);
    process.due_ = time;
    Notice* const notices = near_;
    const std::uint32_t last = size_ - 1;
    // Taking the next from its old place spares the processor a wait for the stores below.
    if (last == 0 || time < notices[last - 1].time) {
      first_.time = notices[last].time = time;
    } else {
      first_ = notices[last - 1];
      if (is_in_late_half(time)) {
        --size_;
        add_from_late_end({time, &process});
      } else {
        notices[last] = first_;
        sink(notices, last - 1, {time, &process});
      }
    }
  }

  [[gnu::always_inline]] void prefetch_notices() const {
    __builtin_prefetch(near_ + size_ - 1);
    __builtin_prefetch(near_ + size_ / 2);
    __builtin_prefetch(near_);
  }

  static Time time_of(const Process& process) { return process.due_; }
  [[gnu::always_inline]] static void prefetch_time_of(const Process& process) {
    __builtin_prefetch(&process.due_);
  }
  Process* successor(const Process& process) const;

 private:
  static constexpr std::uint32_t first_capacity = 4;

  /// Puts `notice` among the `count` that start at `notices`.
  static void sink(Notice* notices, std::uint32_t count, Notice notice) {
    Notice* slot = notices + count;
    for (; slot != notices && slot[-1].time <= notice.time; --slot) *slot = slot[-1];
    *slot = notice;
  }

  /// Whether a notice for `time` has markedly fewer to pass if it enters from the late end.
  bool is_in_late_half(Time time) const { return size_ >= 16 && time >= near_[size_ / 2].time; }

  void insert_in_general(Process& process, Time time, bool prior);
  void remove_in_general(Process& process);
  void reinsert(Process& process, Time time);

  /// Null if the notice is a far one.
  Notice* find_near(const Process& process) const;

  // The room must not be full.
  void add_from_late_end(Notice notice);
  void free_early_end();

  void make_room();
  void free_room();
  void refill();

  Notice first_{forever, nullptr};
  Time horizon_ = forever;      // no near notice is later, and no far one earlier
  Notice* near_ = first_room_;  // empty only if the whole set is
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = first_capacity;
  Notice* room_ = near_;
  FarNotices* far_ = nullptr;  // only while there are any
  Notice first_room_[first_capacity];
};

}  // namespace simwarp::detail
