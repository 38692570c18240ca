// What undone steps have sent stands for as long as their LP sends the same again: a straggler often changes
// none of it. The first difference cancels all the rest, so a receiver never sees two versions of one sender.
#pragma once

#include <simwarp/detail/kernel/time_warp/saving/undone.hpp>
#include <simwarp/detail/lp/event/outbox.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class LazyCancellation {
 public:
  explicit LazyCancellation(std::size_t slots) : slots_(slots) {}

  bool empty() const { return lists_.size() == free_lists_.size(); }
  bool awaits(std::uint32_t slot) const { return !empty() && list_of_[slot] != none; }

  /// Empties `sent`, whose messages all come before those that the slot's LP has still to repeat.
  void await_repeats(std::uint32_t slot, std::vector<Sent>& sent);

  /// After a step of an LP that awaits repeats. Returns how many messages at the start of the outbox are
  /// repeats, and gives them their old editions.
  std::size_t confirm(std::uint32_t slot, Outbox& outbox);

  bool may_be_overdue(Stamp next_step) const { return !(next_step < first_deadline_); }

  /// Cancels what the rank's next step is too late to repeat.
  void cancel_overdue(Stamp next_step);

  /// For the caller to send, and clear.
  std::vector<Event> anti_messages;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Reminder {
    Stamp deadline;
    std::uint32_t slot;
  };

  void remind(std::uint32_t slot);
  void cancel_all(std::uint32_t slot);

  Stamp first_deadline_ = Stamp::end_of(forever);
  std::size_t slots_;
  std::vector<std::uint32_t> list_of_;    // by slot
  std::vector<std::vector<Sent>> lists_;  // the earliest is last
  std::vector<std::uint32_t> free_lists_;
  std::vector<Reminder> reminders_;  // a heap
};

}  // namespace simwarp::detail
