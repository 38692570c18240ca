// Simula's sequencing set: the notices of one LP in the order they will run.
//
// Ties are settled by position alone, so the notices are simply kept in order, in short arrays. The next to
// run is last in its array. An array floats in its block, so a new notice can enter from the nearer end.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/process/process.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

struct Notice {
  Time time;
  Process* process;
};

struct NoticeBlock {
  explicit NoticeBlock(std::uint32_t places) : capacity(places), notices(storage()) {}

  Notice* storage() { return reinterpret_cast<Notice*>(this + 1); }

  /// Whether a notice for `time` has markedly fewer to pass if it enters from the late end.
  bool is_in_late_half(Time time) const { return size >= 16 && time >= notices[size / 2].time; }

  // The block must not be full.
  void add_from_late_end(Notice notice);
  void free_early_end();

  std::uint32_t size = 0;
  std::uint32_t capacity;
  Notice* notices;
};

class SequencingSet {
 public:
  SequencingSet();
  ~SequencingSet();
  SequencingSet(const SequencingSet&) = delete;
  SequencingSet& operator=(const SequencingSet&) = delete;

  /// In an empty set: no process, for ever from now.
  const Notice& first() const { return first_; }

  /// Behind all notices of that time or earlier; with `prior`, ahead of those of that time.
  void insert(Process& process, Time time, bool prior);
  void insert_beside(Process& process, const Process& neighbour, bool behind);
  void remove(Process& process);

  /// Moves the notice of `process` behind all those up to `time`: the whole work of a hold.
  void postpone(Process& process, Time time) {
    if (first_.process != &process || !later_.empty()) [[unlikely]]
      return reinsert(process, time);
    Notice* const notices = front_->notices;
    const std::uint32_t last = front_->size - 1;
    // Taking the next from its old place spares the processor a wait for the stores below.
    if (last == 0 || time < notices[last - 1].time) {
      first_.time = notices[last].time = time;
    } else {
      first_ = notices[last - 1];
      if (front_->is_in_late_half(time)) {
        --front_->size;
        front_->add_from_late_end({time, &process});
      } else {
        notices[last] = first_;
        sink(notices, last - 1, {time, &process});
      }
    }
  }

  // Two steps that bring the ends of the set into the cache.
  [[gnu::always_inline]] void prefetch_block() const { prefetch_bytes(front_, sizeof *front_); }
  [[gnu::always_inline]] void prefetch_notices() const {
    __builtin_prefetch(front_->notices + front_->size - 1);
    if (front_->size < 16) return;
    prefetch_bytes(front_->notices, 256);
    __builtin_prefetch(front_->notices + front_->size / 2);
    __builtin_prefetch(front_->notices + front_->size - 2);
  }

  static Time time_of(const Process& process);
  Process* successor(const Process& process) const;

 private:
  /// No notice of this block is before `floor`, and none of a block that runs earlier is after it.
  struct LaterBlock {
    Time floor;
    NoticeBlock* block;
  };

  /// Puts `notice` among the `count` that start at `notices`.
  static void sink(Notice* notices, std::uint32_t count, Notice notice) {
    Notice* slot = notices + count;
    for (; slot != notices && slot[-1].time <= notice.time; --slot) *slot = slot[-1];
    *slot = notice;
  }

  void reinsert(Process& process, Time time);
  static std::uint32_t place_of(const Process& process);
  NoticeBlock* block_for(Time time, bool prior) const;
  std::size_t index_of(NoticeBlock* block) const;
  void make_room(NoticeBlock* block);
  void drop_empty(NoticeBlock* block);
  void refresh_first();

  Notice first_{forever, nullptr};
  NoticeBlock* front_;             // empty only if the whole set is
  std::vector<LaterBlock> later_;  // the last runs next
};

}  // namespace simwarp::detail
