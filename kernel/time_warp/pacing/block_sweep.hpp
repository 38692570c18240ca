// Takes a rank's steps block by block instead of in order of time, so that they find their LPs in the cache.
//
// A window of time opens for one block after another. Blocks that have had their turn stay open, so what a
// later block sends them is dealt with at once, in step with that block.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

/// While one exists, the population's queue holds only what lies beyond the window, and its wakes only the
/// notices that are open.
class BlockSweep {
 public:
  /// Blocks are numbered from 0, in the order of their turns.
  BlockSweep(Population& population, const std::vector<std::uint32_t>& block_of_slot);

  /// Gives everything back to the population.
  ~BlockSweep();
  BlockSweep(const BlockSweep&) = delete;
  BlockSweep& operator=(const BlockSweep&) = delete;

  // The open messages, as in EventQueue.
  [[gnu::always_inline]] const Event& top() {
    const Event& sorted = next_ != end_ ? *next_ : EventQueue::no_event;
    top_in_heap_ = !heap_.empty() && heap_.front() < sorted;
    return top_in_heap_ ? heap_.front() : sorted;
  }
  const Event& pop() {
    const Event& event = top_in_heap_ ? pop_heap() : *next_++;
    bytes_ -= sizeof event + event.long_size();
    return event;
  }
  const Event& upcoming(std::size_t distance) const {
    return static_cast<std::size_t>(end_ - next_) > distance ? next_[distance] : EventQueue::no_event;
  }

  void push(const Event& event) {
    if (event.key.time >= window_end_) return population_.queue.push(event);
    push_into_window(event);
  }

  void set_notice(std::uint32_t slot, Time time) {
    Member& member = members_[slot];
    member.notice = time;
    has_notices_ |= time < forever;
    population_.wakes.set(slot, time < open_until(member.block) ? time : Time{forever});
    if (time >= window_end_) first_later_notice_ = std::min(first_later_notice_, time);
    if (time == window_start_) first_waiting_.depth = 0;
  }

  /// Only when all blocks are open. `end` is not part of the window.
  void open_window(Time end);

  // Both return false if all were open. The first needs every open step to have been taken.
  bool open_next_block();
  bool open_all_blocks();

  bool all_blocks_are_open() const { return opened_ == blocks_.size(); }

  /// Nothing that is not yet open comes before this.
  Stamp first_closed();

  /// The rank's time, as if it went through the window in order.
  Time mean_time() const {
    return window_start_ +
           (window_end_ - window_start_) * static_cast<double>(opened_) / static_cast<double>(blocks_.size());
  }

  /// Of the messages that are not in the population's queue.
  std::size_t bytes() const { return bytes_; }

 private:
  struct Member {
    Time notice;
    std::uint32_t block;
  };

  struct Block {
    std::vector<std::uint32_t> slots;
    std::vector<Event> messages;
    std::size_t sorted = 0;  // those after them came while the window was open
  };

  Time open_until(std::uint32_t block) const { return block < opened_ ? window_end_ : window_start_; }

  void push_into_window(const Event& event);
  void push_heap(const Event& event);
  const Event& pop_heap();
  void open_notices(const Block& block);

  Population& population_;
  const Event* next_ = nullptr;
  const Event* end_ = nullptr;
  bool top_in_heap_ = false;
  bool has_notices_ = false;
  Time window_start_ = 0;
  Time window_end_ = 0;
  Stamp first_waiting_;          // for its block to open
  Time first_later_notice_ = 0;  // or earlier, after a rollback
  std::size_t opened_ = 0;
  std::size_t bytes_ = 0;
  std::vector<Member> members_;  // by slot
  std::vector<Block> blocks_;
  std::vector<Event> heap_;
  Event taken_from_heap_{};
};

}  // namespace simwarp::detail
