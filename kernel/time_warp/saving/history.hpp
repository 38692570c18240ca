// The past of a rank's LPs: for each, a chain through the step log of snapshots and of the messages that it
// has taken and sent since. An LP's own notices are never logged, as coasting forward makes them again.
#pragma once

#include <simwarp/detail/kernel/time_warp/saving/image_pool.hpp>
#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>
#include <simwarp/detail/kernel/time_warp/saving/undone.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <vector>

namespace simwarp::detail {

class History {
 public:
  /// Of the snapshots. The log wastes no memory on sizes that come and go, but frees none before an epoch
  /// ends.
  static constexpr std::size_t largest_in_log = 16 << 10;

  /// What spaces the snapshots.
  struct Costs {
    double copy_seconds(std::size_t bytes) const { return 40e-9 + static_cast<double>(bytes) * byte_seconds; }
    void note_copy(std::size_t bytes, double seconds) {
      byte_seconds += (std::clamp(seconds / static_cast<double>(bytes), 0.1e-9, 0.5e-9) - byte_seconds) / 16;
    }

    double step_seconds = 100e-9;
    double byte_seconds = 0.15e-9;
    double steps_between_rollbacks = 64;  // in the rank as a whole
    double wait_seconds = 0;
  };

  History() = default;
  ~History() { retire(); }
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  /// Whether the LP's next step can be logged without a snapshot first.
  bool is_current(std::uint32_t slot) const {
    const Trail& trail = trails_[slot];
    return trail.epoch == step_log.epoch() && trail.steps != trail.snapshot_due_at;
  }

  /// Whether it has a snapshot: in any epoch that is held, and in the open one.
  bool has_past(std::uint32_t slot) const { return has_past(trails_[slot]); }
  bool has_snapshot(std::uint32_t slot) const {
    return has_past(slot) && trails_[slot].epoch == step_log.epoch();
  }

  // `size` is that of the LP's image.
  bool is_worth_saving(std::uint32_t slot, std::size_t size) const;
  void save(std::uint32_t slot, const Lp& lp, std::size_t size);

  /// Frees the LP's snapshots, as none of its steps so far will be undone.
  void forget(std::uint32_t slot) {
    Trail& trail = trails_[slot];
    if (!pooled_.empty() && has_past(trail)) free_snapshots(trail.snapshot);
    trail.snapshot = nullptr;
    trail.snapshot_due_at = trail.steps;
  }

  /// The same, before a step that is not logged.
  void skip_step(std::uint32_t slot) {
    ++trails_[slot].steps;
    forget(slot);
  }

  /// After a step, which took `message` or else notices.
  [[gnu::always_inline]] void log(std::uint32_t slot, const Lp& lp, const Event* message, Outbox& outbox) {
    Trail& trail = trails_[slot];
    ++trail.steps;
    step_log.note_step(lp.last_step.stamp());
    if (message == nullptr && outbox.size() == 0) return;
    // A message that has come straight from the step before is in the log already.
    const bool is_known =
        message == nullptr || (last_sent_ != nullptr && last_sent_->key == message->key &&
                               last_sent_->edition == message->edition && !message->is_long());
    const std::size_t input_bytes = is_known ? 0 : sizeof(Event) + message->long_size();
    auto* step = new (step_log.reserve(sizeof(Entry) + outbox.size() * sizeof(Event) + input_bytes)) Entry{
        trail.last, message != nullptr ? last_sent_ : nullptr, static_cast<std::uint32_t>(outbox.size())};
    trail.last = step;
    Event* place = step->events();
    for (const Event& sent : outbox) {
      last_sent_ = place;
      *place++ = sent;
      __asm__("" : "+r"(place));  // keeps the compiler from making the loop a call
    }
    if (is_known) return;
    step->input = &(*place = *message);
    if (message->is_long()) [[unlikely]] {
      place->long_payload.bytes = reinterpret_cast<char*>(place + 1);
      std::memcpy(place->long_payload.bytes, message->long_payload.bytes, message->long_size());
    }
  }

  /// Leaves the LP as it was before its first step at or after `key`. Returns false, and leaves it alone, if
  /// that step was not logged.
  bool roll_back(std::uint32_t slot, Lp& lp, const Key& key, Undone& undone);

  void close_epoch();
  void collect_fossils(Stamp gvt);

  /// Of the open epoch: the LPs' first snapshots, and the rest of its log.
  std::size_t opening_bytes() const { return opening_bytes_; }
  std::size_t later_bytes() const { return step_log.bytes_of_open_epoch() - opening_bytes_in_log_; }

  std::size_t bytes() const { return step_log.bytes() + images_.bytes(); }

  /// Frees everything. Only if no step so far can be undone.
  void retire() {
    if (!trails_.empty()) free_all();
  }

  /// Before the first step that may be logged.
  void prepare(std::size_t slots) { trails_.resize(slots); }

  StepLog step_log;
  Costs costs;

 private:
  /// A step is followed by what it sent, and perhaps by its input with that one's long payload.
  struct Entry {
    Event* events() { return reinterpret_cast<Event*>(this + 1); }
    Key key() {
      return input != nullptr ? input->key : Key::of_notices(events()->key.sent_at, events()->key.sender);
    }

    Entry* previous;
    const Event* input;  // null for notices
    std::uint32_t sent;
    bool is_snapshot = false;
  };

  struct Snapshot : Entry {
    Key last_step;
    Snapshot* earlier;
    std::uint64_t earlier_epoch;
    ImagePool::Image image;  // empty once it is freed
    std::uint32_t steps;
  };

  /// Counts of steps may wrap around.
  struct Trail {
    Entry* last = nullptr;
    Snapshot* snapshot = nullptr;
    std::uint64_t epoch = 0;  // of that snapshot
    std::uint32_t steps = 0;
    std::uint32_t snapshot_due_at = 0;
    std::uint32_t rolled_back_at = 0;
    float steps_between_rollbacks = 0;  // 0 before the first
  };

  struct Pooled {
    Snapshot* snapshot;
    std::uint64_t epoch;
  };

  bool has_past(const Trail& trail) const { return trail.snapshot != nullptr && step_log.holds(trail.epoch); }
  void free_all();
  void free_snapshots(Snapshot* newest);
  void plan_snapshot(Trail& trail, std::uint32_t last_at, std::size_t size) const;
  std::uint32_t coast_forward(Lp& lp, Time until);

  std::vector<Trail> trails_;
  ImagePool images_;
  std::deque<Pooled> pooled_;      // in the order of saving
  std::size_t passed_by_gvt_ = 0;  // of those; no rollback goes further back than they
  std::size_t opening_bytes_ = 0;  // of the LPs' first snapshots in the open epoch
  std::size_t opening_bytes_in_log_ = 0;
  const Event* last_sent_ = nullptr;  // in the open epoch
  std::vector<const Event*> to_coast_;
};

}  // namespace simwarp::detail
