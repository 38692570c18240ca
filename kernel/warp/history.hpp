// The undo logs for LPs that are large or have processes: a snapshot now and then, and the messages since.
//
// An LP's own notices are never logged, as a replay makes them again. Each LP spaces its snapshots by its own
// size and rate of rollbacks.
//
// What undone steps have sent is only in doubt: a straggler often changes none of it. The first difference
// cancels all of it, so a receiver never sees messages from two versions of one sender.
#pragma once

#include <simwarp/kernel/warp/undone.hpp>
#include <simwarp/lp/lp.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace simwarp::detail {

/// What all the histories of a rank share.
struct Archive {
  struct Image {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t capacity = 0;
  };

  /// What copying that many bytes costs, counted in steps.
  double copy_cost(std::size_t size) const {
    return (40e-9 + static_cast<double>(size) * 0.1e-9) / step_seconds;
  }

  Image take_image(std::size_t size);
  void give_back(Image image);

  std::size_t bytes = 0;
  std::uint64_t snapshots_taken = 0;
  double step_seconds = 100e-9;
  double rollbacks_per_step = 1.0 / 64;  // in the rank as a whole
  std::vector<Image> spare;
};

class History {
 public:
  explicit History(Archive& archive) : archive_(archive) {}
  ~History() { clear(); }
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  bool empty() const { return snapshots_.empty(); }
  bool snapshot_is_due() const { return steps_ >= due_at_; }

  void save(const Lp& lp);

  /// Before a step, so that the wait for the ends of the logs overlaps it.
  [[gnu::always_inline]] void prefetch() const {
    prefetch_bytes(inputs_.data() + inputs_.size(), sizeof(Event));
    prefetch_bytes(sent_.data() + sent_.size(), sizeof(Sent));
  }

  /// After a step, which took `message` (with its payload) or else notices.
  void log(const Lp& lp, const Event* message, Outbox& outbox, std::uint32_t edition) {
    if (message != nullptr || outbox.size() > 0) log_messages(lp, message, outbox, edition);
    ++steps_;
  }

  /// Leaves the LP as it was before its first step at or after `key`, or else as early as this history goes.
  void roll_back(Lp& lp, const Key& key, Undone& undone);

  bool has_doubts() const { return !doubted_.empty(); }

  /// By this point the first message in doubt would have been sent again.
  Stamp doubt_deadline() const { return {doubted_.back().message.key.sent_at, doubted_.back().depth + 1}; }

  /// After a step and before log(). Takes out of the outbox what stands from before the rollback, and returns
  /// whether that was all of it.
  bool confirm(const Lp& lp, Outbox& outbox);
  void cancel_doubted(Undone& undone);

  /// Keeps the last snapshot before GVT, and what follows it.
  void collect_fossils(Stamp gvt);

  /// Only if no step so far can be undone.
  void clear();

  bool listed = false;  // among those of Histories that may hold memory

 private:
  struct Snapshot {
    Key last_step;
    std::uint64_t steps;
    std::size_t inputs;
    Archive::Image image;
  };

  struct Sent {
    Event message;  // a long payload is not kept
    std::uint64_t step;
    std::uint32_t depth;  // of the step
  };

  void log_messages(const Lp& lp, const Event* message, Outbox& outbox, std::uint32_t edition);
  void replay(Lp& lp, std::size_t first_input, Time until);
  void forget_before(std::size_t snapshot);
  void plan_snapshot();

  std::uint64_t steps_ = 0;
  std::uint64_t due_at_ = 0;
  std::vector<Event> inputs_;
  std::vector<Sent> sent_;
  std::vector<Sent> doubted_;  // the earliest is last
  std::vector<Snapshot> snapshots_;
  std::ptrdiff_t log_room_ = 0;  // in bytes, until a snapshot is due
  Archive& archive_;

  // Both fade, so that their ratio is the recent number of steps between rollbacks.
  double recent_steps_ = 0;
  double recent_rollbacks_ = 0;
  std::uint64_t steps_counted_ = 0;
};

/// A rank's histories, by slot.
class Histories {
 public:
  explicit Histories(std::size_t slots) : slots_(slots) {}

  History* find(std::uint32_t slot) const { return slot < by_slot_.size() ? by_slot_[slot].get() : nullptr; }
  History& of(std::uint32_t slot) {
    History* history = find(slot);
    return history != nullptr ? *history : make(slot);
  }

  void save(std::uint32_t slot, const Lp& lp);

  /// Visits only the LPs that have saved a newer state since.
  void collect_fossils(Stamp gvt);

  /// Frees the histories of the slots for which `is_committed` holds, and all spare memory.
  template <class Predicate>
  void clear_where(Predicate is_committed) {
    std::erase_if(in_use_, [&](std::uint32_t slot) {
      History& history = *by_slot_[slot];
      if (!history.empty() && !is_committed(slot)) return false;
      history.clear();
      history.listed = false;
      return true;
    });
    for (; !archive.spare.empty(); archive.spare.pop_back()) archive.bytes -= archive.spare.back().capacity;
  }

  /// Has next_overdue() watch the doubts of a history that has just rolled back.
  void watch_doubts(History& history);
  bool may_be_overdue(Stamp next_step) const { return !(next_step < first_deadline_); }

  /// A history whose first doubt the rank's next step is too late to confirm, or null.
  History* next_overdue(Stamp next_step);

  Archive archive;

 private:
  struct Reminder {
    Stamp by;
    History* history;
  };

  History& make(std::uint32_t slot);

  std::size_t slots_;
  std::vector<std::unique_ptr<History>> by_slot_;
  std::vector<std::uint32_t> in_use_;
  std::vector<Reminder> superseded_;  // both are heaps, earliest first
  std::vector<Reminder> deadlines_;
  Stamp first_deadline_ = Stamp::end_of(forever);
};

}  // namespace simwarp::detail
