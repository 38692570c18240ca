// Undoes a rank's steps when a straggler or an anti-message says so, and cancels what they sent.
#pragma once

#include <simwarp/detail/kernel/time_warp/cancellation/lazy_cancellation.hpp>
#include <simwarp/detail/kernel/time_warp/commit/held_output.hpp>
#include <simwarp/detail/kernel/time_warp/rank/rank.hpp>
#include <simwarp/detail/kernel/time_warp/saving/history.hpp>

namespace simwarp::detail {

class Undoer {
 public:
  explicit Undoer(Rank& rank);

  /// Takes the LP back to before its first step at or after `key`. It changes the edition, so the outbox
  /// must keep no events.
  void roll_back(std::uint32_t slot, const Key& key);

  /// The same for a late message or anti-message, whose sender a profile blames.
  void roll_back_for(std::uint32_t slot, const Key& message);

  /// For an anti-message that is first in the queue.
  void annihilate();

  /// Cancels what was undone, and what a step at `next_step` is too late to send again.
  void cancel_overdue(Stamp next_step);
  void send_anti_messages();

  /// No step still to be taken here comes before this. It first settles what is to be cancelled.
  gvt::Point next_step();

  /// Undoes everything later, for good: nobody is told.
  void return_to(Time last_time);

  std::size_t bytes() const { return history.bytes() + output.bytes(); }

  History history;
  LazyCancellation lazy;
  HeldOutput output;
  std::uint32_t edition = 1;  // of the messages that are sent now
  bool cannot_undo = false;   // a step that was not saved had to be undone, so no more are taken

 private:
  void undo(std::uint32_t slot, const Key& key);

  Rank& rank_;
  Population& population_;
  Undone undone_;
};

/// The first step in the population's queues, which may be an anti-message.
gvt::Point first_pending(Population& population);

}  // namespace simwarp::detail
