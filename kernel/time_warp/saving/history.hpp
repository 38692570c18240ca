// The past of a rank's LPs: for each, a chain through the step log of snapshots and of the messages that it
// has taken and sent since. An LP's own notices are never logged, as coasting forward makes them again.
#pragma once

#include <simwarp/detail/kernel/time_warp/saving/image_pool.hpp>
#include <simwarp/detail/kernel/time_warp/saving/page_guard.hpp>
#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>
#include <simwarp/detail/kernel/time_warp/saving/undone.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

class History {
 public:
  /// A page guard breaks up the huge pages around it, which slows every step, so only large LPs get one.
  static constexpr std::size_t smallest_guarded = std::size_t{2} << 20;

  /// What spaces the snapshots.
  struct Costs {
    double copy_seconds(std::size_t bytes) const { return 40e-9 + static_cast<double>(bytes) * byte_seconds; }
    void note_copy(std::size_t bytes, double seconds) {
      byte_seconds += (std::clamp(seconds / static_cast<double>(bytes), 0.1e-9, 0.5e-9) - byte_seconds) / 16;
    }

    double step_seconds = 100e-9;
    double byte_seconds = 0.15e-9;
    double steps_between_rollbacks = 64;  // in the rank as a whole
    bool guards_for_memory = false;
  };

  History() = default;
  ~History() { retire(); }
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  /// Whether the LP's next step can be logged without a snapshot first.
  bool is_current(std::uint32_t slot) const {
    const Trail& trail = trails_[slot];
    return has_snapshot(slot) && trail.steps != trail.snapshot_due_at;
  }

  bool has_snapshot(std::uint32_t slot) const { return trails_[slot].epoch == step_log.epoch(); }

  /// About what save() will add to bytes().
  std::size_t snapshot_size(const Lp& lp) const;

  /// Returns how many bytes it has copied.
  std::size_t save(std::uint32_t slot, const Lp& lp);

  /// Before a step that is not logged, since nothing can undo it.
  void forget(std::uint32_t slot) {
    trails_[slot].epoch = 0;
    if (!guards_.empty()) look_away(slot);
  }

  /// After a step, which took `message` or else notices.
  [[gnu::always_inline]] void log(std::uint32_t slot, const Lp& lp, const Event* message, Outbox& outbox) {
    Trail& trail = trails_[slot];
    ++trail.steps;
    step_log.note_step(lp.last_step.stamp());
    const std::size_t events = outbox.size() + (message != nullptr ? 1 : 0);
    if (events == 0) return;
    const std::size_t payload = message != nullptr ? message->long_size() : 0;
    auto* step = new (step_log.reserve(sizeof(Entry) + events * sizeof(Event) + payload))
        Entry{trail.last, message != nullptr ? Entry::message : Entry::notices,
              static_cast<std::uint32_t>(outbox.size())};
    trail.last = step;
    Event* place = step->events();
    for (const Event& sent : outbox) {
      *place++ = sent;
      __asm__("" : "+r"(place));  // keeps the compiler from making the loop a call
    }
    if (message == nullptr) return;
    *place = *message;
    if (payload > 0) {
      place->long_payload.bytes = reinterpret_cast<char*>(place + 1);
      std::memcpy(place->long_payload.bytes, message->long_payload.bytes, payload);
    }
  }

  /// Leaves the LP as it was before its first step at or after `key`. Returns false, and leaves it alone, if
  /// that step was not logged.
  bool roll_back(std::uint32_t slot, Lp& lp, const Key& key, Undone& undone);

  /// Whether a new epoch now would save memory without costing too many snapshots.
  bool epoch_is_ripe() const;
  void close_epoch();
  void collect_fossils(Stamp gvt);
  void free_spares() {
    step_log.free_spare_pages();
    images_.free_spares();
  }

  std::size_t opening_bytes() const { return opening_bytes_; }
  std::size_t bytes() const { return step_log.bytes() + images_.bytes(); }

  /// Frees everything. Only if no step so far can be undone.
  void retire() {
    if (!trails_.empty()) free_all();
  }

  /// The same in a run that goes on, and wants its huge pages back.
  void retire_and_mend() {
    for (auto& [slot, large] : guards_) large.guard.lift_and_mend();
    retire();
  }

  /// Before the first step that may be logged.
  void prepare(std::size_t slots) { trails_.resize(slots); }

  StepLog step_log;
  Costs costs;
  std::uint64_t page_faults = 0;

 private:
  /// A step is followed by what it sent, the message that it took, and that one's long payload.
  struct Entry {
    enum Kind : std::uint32_t { notices, message, snapshot };

    Event* events() { return reinterpret_cast<Event*>(this + 1); }
    Key key();

    Entry* previous;
    Kind kind;
    std::uint32_t sent;
  };

  struct Snapshot : Entry {
    Key last_step;
    Snapshot* earlier;
    std::uint64_t earlier_epoch;
    ImagePool::Image image;  // of all that no page guard covers; a small one follows in the step log
    SavedPage* pages;
    std::uint32_t steps;
    bool is_whole;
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

  struct LargeLp {
    explicit LargeLp(StepLog& step_log) : guard(step_log) {}

    PageGuard guard;
    double faults_per_step = 0;
    std::uint32_t saved_at = 0;
    bool is_guarded = false;
  };

  void free_all();
  void free_superseded(Snapshot& newest);
  PageGuard* choose_guard(std::uint32_t slot, std::size_t size);
  void look_away(std::uint32_t slot);
  void plan_snapshot(Trail& trail, std::uint32_t last_at, double seconds) const;
  void restore(std::uint32_t slot, Lp& lp);
  std::uint32_t coast_forward(Lp& lp, Time until);

  std::vector<Trail> trails_;
  std::unordered_map<std::uint32_t, LargeLp> guards_;
  ImagePool images_;
  std::deque<Pooled> pooled_;
  std::size_t opening_bytes_ = 0;  // of the LPs' first pooled snapshots in the open epoch
  Stamp gvt_;

  std::vector<Heap::Span> spans_;
  std::vector<Snapshot*> passed_;  // by a rollback; the earliest is last in both
  std::vector<const Event*> to_coast_;
};

}  // namespace simwarp::detail
