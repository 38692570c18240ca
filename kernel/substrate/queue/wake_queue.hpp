// A rank's LPs in the order of their next notices. The lowest slot wins a tie.
//
// The first few dozen stand in a sorted row, so the engine knows what to prefetch. The others lie unsorted in
// the buckets of a calendar, whose width follows the rate of wakings, and a bucket is sorted when it joins
// the row. What fits neither goes in a binary heap, so a bad width costs only time. An entry is never
// searched for: one that is out of date is passed over when it comes first.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <cstdint>
#include <deque>
#include <vector>

namespace simwarp::detail {

class WakeQueue {
 public:
  /// How far upcoming() can look.
  static constexpr std::size_t horizon = 8;

  explicit WakeQueue(std::size_t slots) { reset(slots); }
  WakeQueue(const WakeQueue&) = delete;
  WakeQueue& operator=(const WakeQueue&) = delete;

  /// Leaves all the slots without notices.
  void reset(std::size_t slots);

  std::size_t bytes() const {
    return states_.size() * sizeof(State) + blocks_.size() * sizeof(Block) +
           (row_.capacity() + heap_.capacity() + loose_.capacity()) * sizeof(Entry);
  }

  Time time() const { return next_->time; }
  std::uint32_t slot() const { return next_->slot; }

  /// Only where has_upcoming() holds are they all slots that have had notices.
  bool has_upcoming() const { return next_ + horizon < end_; }
  std::uint32_t upcoming(std::size_t place) const { return next_[place].slot; }

  [[gnu::always_inline]] void prefetch(std::uint32_t slot) const {
    __builtin_prefetch(states_.data() + slot);
  }

  /// For the LP in slot(), which has taken its step.
  [[gnu::always_inline]] void postpone_first(Time time) {
    const std::uint32_t slot = (next_++)->slot;
    State& state = states_[slot];
    state.due = time;
    if (time == state.shelved) {
      state.shelved = forever;
    } else if (time < forever) {
      add({time, slot});
    }
    if (!is_settled() || --until_review_ < 0) [[unlikely]]
      settle();
  }

  void set(std::uint32_t slot, Time time) {
    if (states_.empty() ? time < forever : time != states_[slot].due) change(slot, time);
  }

 private:
  struct Entry {
    friend bool operator<(const Entry& a, const Entry& b) {
      return a.time < b.time || (a.time == b.time && a.slot < b.slot);
    }

    Time time = forever;
    std::uint32_t slot = 0;
  };

  struct State {
    Time due = forever;
    Time shelved = forever;  // a later time that still has its entry, and is likely to be due again
  };

  static constexpr std::size_t block_bytes = 256;

  struct alignas(block_bytes) Block {
    Entry* end_of_previous;
    alignas(sizeof(Entry)) Entry entries[block_bytes / sizeof(Entry) - 1];
  };

  static Block* block_of(const Entry* end) {
    return reinterpret_cast<Block*>(reinterpret_cast<std::uintptr_t>(end - 1) / block_bytes * block_bytes);
  }

  double position_of(Time time) const { return (time - origin_) * buckets_per_time_; }

  [[gnu::always_inline]] void add(Entry entry) {
    const double position = position_of(entry.time);
    if (position < first_position_ || position >= end_position_) [[unlikely]]
      return add_outside_calendar(entry, position < first_position_);
    Entry*& end = buckets_[static_cast<std::size_t>(static_cast<std::int64_t>(position)) & bucket_mask_];
    if (reinterpret_cast<std::uintptr_t>(end) % block_bytes == 0) [[unlikely]]
      end = add_block(end);
    *end++ = entry;
    ++in_calendar_;
  }

  bool is_settled() const {
    return (has_upcoming() || (in_calendar_ == 0 && next_ != end_)) && next_->time < heap_time_ &&
           states_[next_->slot].due == next_->time;
  }

  void change(std::uint32_t slot, Time time);
  void add_outside_calendar(Entry entry, bool is_early);
  Entry* add_block(Entry* end_of_previous);
  void empty_bucket(Entry*& end);
  void make_room_in_row(std::size_t more);
  void settle();
  void take_from_heap();
  void sort_next_bucket();
  void open_calendar_at(double position);
  void review();
  void rebuild(double buckets_per_time, std::size_t buckets);
  std::size_t size() const { return static_cast<std::size_t>(end_ - next_) + in_calendar_ + heap_.size(); }
  bool is_bloated() const { return size() > 2 * size_at_rebuild_ + 4096; }

  Entry* next_ = nullptr;
  Entry* end_ = nullptr;  // an entry for ever stands there
  Time heap_time_ = forever;
  std::vector<State> states_;  // by slot; models without processes never make them
  std::ptrdiff_t until_review_ = 0;

  Time origin_ = 0;
  double buckets_per_time_ = 0;
  double first_position_ = 1;  // of the first bucket that has not joined the row
  double end_position_ = 1;
  std::size_t bucket_mask_ = 0;
  std::size_t in_calendar_ = 0;
  std::vector<Entry*> buckets_;  // the end of each one's last block; null if it is empty

  std::size_t slots_ = 0;
  std::vector<Entry> row_;
  std::vector<Entry> heap_;
  std::vector<Entry> loose_;
  std::vector<std::uint32_t> cell_starts_;
  std::deque<Block> blocks_;
  std::vector<Block*> spare_blocks_;

  std::ptrdiff_t review_period_ = 0;  // less the empty buckets passed, which count towards it
  Time reviewed_at_ = forever;
  std::size_t size_at_rebuild_ = 0;
};

}  // namespace simwarp::detail
