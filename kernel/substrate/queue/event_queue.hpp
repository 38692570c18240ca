// A rank's pending messages, in the order of the run.
//
// It is a calendar: events lie by value, unsorted, in buckets of equal width, and a bucket is sorted when its
// turn comes. That gives the engine a view of the next events, to prefetch their LPs. What falls before or
// beyond the calendar goes in a binary heap, so a bad width costs only time. The width follows the rate of
// events.
#pragma once

#include <simwarp/detail/kernel/substrate/queue/slab.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace simwarp::detail {

class EventQueue {
 public:
  /// How far upcoming() can look.
  static constexpr std::size_t horizon = 16;

  /// What an empty queue shows.
  static constexpr Event no_event{{forever, UINT32_MAX, 0, 0, 0, 0}, 1, 0, 0, {}};

  EventQueue();
  ~EventQueue();
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  /// Takes over the payload.
  void push(const Event& event) {
    ++size_;
    long_bytes_ += event.long_size();
    anti_messages_ += event.is_anti() ? 1U : 0U;
    --until_review_;
    place(event);
  }

  void push(std::span<const Event> events);

  /// The first event; in an empty queue, one at the time `forever`.
  [[gnu::always_inline]] const Event& top() {
    if (next_ == run_end_ || until_review_ < 0) [[unlikely]] {
      if (size_ == 0) return no_event;
      replenish();
    }
    top_in_heap_ = heap_time_ <= next_->time && !heap_.empty() && heap_.front() < *next_->event;
    return top_in_heap_ ? heap_.front() : *next_->event;
  }

  /// Removes the event that top() has just given, and hands over its payload. The reference outlasts pushes,
  /// but not the next top().
  const Event& pop() {
    const Event& event = top_in_heap_ ? pop_heap() : *(next_++)->event;
    --size_;
    ++pops_;
    long_bytes_ -= event.long_size();
    anti_messages_ -= event.is_anti() ? 1U : 0U;
    return event;
  }

  /// A guess at the event that many places on. Where there is none, its target is 0.
  const Event& upcoming(std::size_t distance) const { return *next_[distance].event; }

  /// Removes every anti-message that has its message here, and that message. It sorts the whole queue.
  void annihilate_pairs();

  /// In no particular order.
  void visit_all(const std::function<void(const Event&)>& visit) const;

  /// Drops the events for which `is_unwanted` holds, with their payloads.
  void remove_if(const std::function<bool(const Event&)>& is_unwanted);

  /// Drops all events, with their payloads.
  void clear();

  std::size_t anti_messages() const { return anti_messages_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(Event) + long_bytes_; }

 private:
  static constexpr std::uint32_t block_size = 16;

  struct alignas(64) Block {
    Event events[block_size];
    Block* previous;
  };

  struct Bucket {
    Block* last = nullptr;
    std::uint32_t size = 0;
  };

  struct Entry {
    Time time;
    const Event* event;
  };

  double position_of(Time time) const { return (time - origin_) * buckets_per_time_; }

  void place(const Event& event) {
    const double position = position_of(event.key.time);
    if (position >= first_position_ && position < end_position_) [[likely]] {
      Bucket& bucket = buckets_[static_cast<std::size_t>(static_cast<std::int64_t>(position)) & bucket_mask_];
      if (bucket.size % block_size == 0) bucket.last = take_block(bucket.last);
      bucket.last->events[bucket.size++ % block_size] = event;
      ++in_calendar_;
    } else {
      push_heap(event);
    }
  }

  Block* take_block(Block* previous) {
    if (spare_ == nullptr) [[unlikely]]
      make_blocks();
    Block* const block = spare_;
    spare_ = block->previous;
    block->previous = previous;
    return block;
  }

  template <class Visit>
  static void for_each_in(const Bucket& bucket, Visit visit);
  template <class Visit>
  void for_each(Visit visit) const;

  void forget_all();
  void make_blocks();
  void release(Bucket& bucket);
  void push_heap(const Event& event);
  const Event& pop_heap();
  void replenish();
  void advance();
  void sort_next_bucket();
  void set_run(std::size_t length);
  void open_calendar_at(std::int64_t position);
  void review();
  double estimate_rate() const;
  void rebuild(double buckets_per_time, std::size_t buckets);

  const Entry* next_ = nullptr;
  const Entry* run_end_ = nullptr;
  Time heap_time_ = forever;
  bool top_in_heap_ = false;
  std::size_t size_ = 0;
  std::size_t long_bytes_ = 0;
  std::size_t anti_messages_ = 0;
  std::size_t in_calendar_ = 0;
  std::size_t pops_ = 0;  // since `measured_from_`
  std::ptrdiff_t until_review_ = 0;

  Time origin_ = 0;
  double buckets_per_time_ = 0;
  double first_position_ = 0;  // of the first bucket not yet sorted
  double end_position_ = 0;
  std::size_t bucket_mask_ = 0;
  std::vector<Bucket> buckets_;
  Block* spare_ = nullptr;

  Bucket sorted_;  // the bucket that the run points into
  std::vector<Entry> run_;
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> cell_starts_;
  std::vector<Event> heap_;
  Event taken_from_heap_{};
  Time measured_from_ = 0;
  std::size_t blocks_made_ = 0;
  std::vector<Slab> slabs_;
};

}  // namespace simwarp::detail
