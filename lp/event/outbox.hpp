// What steps have produced. It lives outside the LPs.
//
// An engine keeps the events of several steps here and queues them together. Queuing each at once would make
// the next step wait for the arithmetic behind its time, as its place in the queue depends on that.
#pragma once

#include <simwarp/detail/lp/event/event.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace simwarp::detail {

class Outbox {
 public:
  Outbox() = default;
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;
  ~Outbox();

  Event& add() {
    if (top_ == limit_) [[unlikely]]
      grow();
    return *top_++;
  }

  // The events of the step just taken.
  Event* begin() { return step_; }
  Event* end() { return top_; }
  std::size_t size() const { return static_cast<std::size_t>(top_ - step_); }

  /// Drops that step's events and effects.
  void discard();

  /// The same for a step that was cut off anywhere. Its last events may be half written, and may leak.
  /// Returns its effects.
  std::vector<Effect> abandon();

  /// Takes the broadcasts out of its events, with their payloads.
  std::vector<Event> take_broadcasts();

  /// The memory that the step's events and effects hold.
  std::size_t bytes_of_step();

  /// Drops its first events, which must have no long payload.
  void drop_first(std::size_t count) {
    if (count > 0) top_ = std::copy(step_ + count, top_, step_);
  }

  /// Takes back its last event, with the payload.
  Event take_last() { return *--top_; }

  /// Adds its events to those that are kept.
  void keep() {
    for (; step_ != top_; ++step_) {
      due_ = std::min(due_, step_->key.time);
      if (step_->is_long() || step_ >= events_.data() + most_kept) [[unlikely]]
        due_ = -forever;
    }
  }

  /// The kept events must be queued before a step at this time or later.
  Time due() const { return due_; }

  std::span<const Event> kept() const { return {events_.data(), step_}; }

  /// Hands over the kept events with their payloads. They stay in place until the next step.
  std::span<Event> take_kept() {
    const std::span<Event> kept(events_.data(), step_);
    step_ = top_ = events_.data();
    due_ = forever;
    return kept;
  }

  std::vector<Effect> effects;

 private:
  static constexpr std::size_t most_kept = 64;

  void grow();

  std::vector<Event> events_;
  Event* step_ = nullptr;
  Event* top_ = nullptr;
  Event* limit_ = nullptr;
  Time due_ = forever;
};

}  // namespace simwarp::detail
