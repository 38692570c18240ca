// The LPs of one rank, with all that is pending for them. Both engines pick and take steps through it.
#pragma once

#include <simwarp/detail/kernel/population/collector.hpp>
#include <simwarp/detail/kernel/population/isolation/isolation_guard.hpp>
#include <simwarp/detail/kernel/population/prefetcher.hpp>
#include <simwarp/detail/kernel/population/rollback_check.hpp>
#include <simwarp/detail/kernel/population/step_observer.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/substrate/queue/event_queue.hpp>
#include <simwarp/detail/kernel/substrate/queue/wake_queue.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <functional>
#include <memory>
#include <simwarp/detail/kernel/population/outside_pointers.hpp>
#include <simwarp/detail/kernel/population/step_guard.hpp>
#include <vector>

namespace simwarp::detail {

/// A time of the options, as the earliest and the latest model time that reports would show so.
Time earliest_shown_as(Time shown, const Model& model);
Time latest_shown_as(Time shown, const Model& model);

class Population {
 public:
  Population(const Model& model, const Options& options, Placement where);
  ~Population();
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;

  /// `after_each` must empty the outbox. Throws Error if they need more than `limit` bytes.
  void create_lps(std::size_t limit, const std::function<void(const Lp&)>& after_each);

  /// The caller takes the effects, and discards the rest: what finish() sends goes nowhere.
  void finish_lp(std::uint32_t slot, Time end_time);

  /// Forgets the LPs that `where` has on other ranks, with their messages. No destructor runs, as they live
  /// on there. The slots of those that are to come stay empty until they are admitted.
  void place_anew(Placement where);

  /// The same for all LPs.
  void abandon(Placement where);

  /// Before an LP's bytes are written to its chunks, and after.
  void expect(std::uint32_t lp, const Heap::Extent& first_chunk);
  void admit(std::span<const Heap::Extent> chunks);

  /// Throws Error if a slot is still empty.
  void require_all_admitted();

  /// Runs a constructor only to build the statics that it reaches. Only before any LP is here.
  void rehearse(std::uint32_t lp);

  /// Several ranks may share a thread in tests, so each says when its turn begins.
  void make_current() {
    context.run = &run_;
    context.heaps = &run_.heaps;
  }

  const Model& model() const { return model_; }
  Run& run() { return run_; }
  Outbox& outbox() { return run_.outbox; }
  std::size_t lps_made() const { return lps_.size(); }
  Lp& lp_in(std::uint32_t slot) const { return *lps_[slot]; }

  /// Whether the next step is an LP's notices, and not `message`, the first in the queue.
  bool notices_come_before(const Event& message) const {
    const Time time = wakes.time();
    if (time != message.key.time) [[likely]]
      return time < message.key.time;
    return time == forever || message.key.depth > 0 || placement.lp_in(wakes.slot()) <= message.key.target;
  }

  /// The first message in the queue. `route` gets the events kept in the outbox if one of them may be that.
  template <class Route>
  [[gnu::always_inline]] const Event& first_message(Route route) {
    const Event& first = queue.top();
    if (outbox().due() > std::min(first.key.time, wakes.time())) [[likely]]
      return first;
    route(outbox().take_kept());
    return queue.top();
  }

  // After either kind of step the caller puts the LP's next notice in `wakes`.
  [[gnu::always_inline]] void deliver(Lp& lp, const Event& message) {
    --steps_until_watched_ > 0 ? lp.deliver(message) : watched_step(lp, &message);
  }
  [[gnu::always_inline]] void wake(Lp& lp) {
    --steps_until_watched_ > 0 ? lp.wake() : watched_step(lp, nullptr);
  }

  /// If so, every step must be taken through deliver() or wake().
  bool watches_steps() const {
    return check_ || run_.trace || observer_ != nullptr || IsolationGuard::has_suspects();
  }

  /// Before the first step.
  void report_steps_to(StepObserver& observer) { observer_ = &observer; }

  /// Queues a broadcast for each of this rank's LPs, and frees its payload.
  void queue_for_all(const Event& broadcast);

  void note_restored(const Lp& lp) {
    if (check_) check_->forget(lp);
  }

  [[gnu::always_inline]] void prefetch_processes() { prefetcher_.before_wakings(wakes); }
  [[gnu::always_inline]] void prefetch_receivers() const { prefetcher_.before_messages(queue); }

  /// The memory that the model itself needs here: LPs, pending messages, and the books on both.
  std::size_t bytes() const { return run_.heaps.bytes + queue.bytes() + bytes_of_books(); }
  std::size_t lp_bytes() const { return run_.heaps.bytes; }

  /// Throws an Error that says so if the model needs more than `limit` bytes, give or take `leeway`.
  void require_fit(std::size_t limit, std::size_t leeway = 0);

  /// Above this much for all LPs together, a StepGuard is asked before a step gets more.
  void set_ceiling(std::size_t bytes) { run_.heaps.ceiling = bytes; }

  /// The LP of an abandoned step, if it cannot be rolled back. None of its code will run again.
  void forsake(const Lp* lp) { forsaken_.push_back(lp); }

  /// Throws the Error that ends a run for want of memory, or in an instant that does not end.
  [[noreturn]] void give_up(const StepGuard::Abandoned& step, std::size_t limit);
  [[noreturn]] static void give_up_instant(Time time);

  /// Before anything is undone: throws Error if a static owns memory of an LP.
  void require_no_outside_owner() { outside_pointers_.require_no_owner(lps_); }

  /// Before steps are committed: the same, and also if one has changed anything outside its LP. `steps`
  /// counts all that this rank has taken.
  void require_isolation(std::uint64_t steps) {
    if (std::exchange(steps_found_isolated_, steps) != steps) IsolationGuard::require_intact();
    require_no_outside_owner();
  }

  Time latest_step() const;

  /// Adds the LPs' own figures to the engine's.
  RankTotals totals(RankProfile profile);

 private:
  Region::Lease lease_;

 public:
  Placement placement;
  EventQueue queue;
  WakeQueue wakes;

 private:
  /// By the trace, an observer, the rollback check or the isolation guard, or else for the prefetcher.
  void watched_step(Lp& lp, const Event* message);
  std::size_t bytes_of_books() const;
  void destroy(Lp& lp);
  void remember_those_made();
  void begin_prefetching();

  const Model& model_;
  std::vector<Lp*> lps_;
  std::vector<bool> was_made_here_;  // by id; empty until an LP leaves
  std::size_t bytes_left_behind_ = 0;
  std::size_t around_chunk_ = 48;  // its preface, and the rest of its last cache line
  std::unique_ptr<RollbackCheck> check_;
  OutsidePointers outside_pointers_;
  std::vector<const Lp*> forsaken_;
  StepObserver* observer_ = nullptr;
  std::uint64_t steps_found_isolated_ = UINT64_MAX;
  std::int64_t steps_until_watched_ = 0;
  Run run_;
  Prefetcher prefetcher_{lps_, placement};
};

}  // namespace simwarp::detail
