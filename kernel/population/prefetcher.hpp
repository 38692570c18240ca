// Brings what the next steps of a rank will use into the cache. It changes nothing but the speed.
//
// The way to a process's state is a chain of pointers. Each step follows it one link, for several LPs.
#pragma once

#include <simwarp/detail/kernel/population/footprint.hpp>
#include <simwarp/detail/kernel/substrate/placement/placement.hpp>
#include <simwarp/detail/kernel/substrate/queue/event_queue.hpp>
#include <simwarp/detail/kernel/substrate/queue/wake_queue.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <vector>

namespace simwarp::detail {

class Prefetcher {
 public:
  Prefetcher(const std::vector<Lp*>& lps, const Placement& placement) : lps_(lps), placement_(placement) {}

  /// Off for a model that fits the cache, and while some slots are empty.
  void turn(bool on, Run& run);
  bool is_on() const { return is_on_; }

  /// Takes a step, and learns from it. Returns after how many more steps that is due again.
  std::uint32_t sample(Lp& lp, const Event* message);

  [[gnu::always_inline]] void before_wakings(const WakeQueue& wakes) {
    if (!is_on_) return;
    // The head of that LP has come by now.
    if (const Lp* const target = std::exchange(foreseen_, nullptr)) second_link(*target, for_messages_);
    if (!wakes.has_upcoming()) return;
    __builtin_prefetch(lps_.data() + wakes.upcoming(8));
    wakes.prefetch(wakes.upcoming(8));
    for_wakings_.front.prefetch(lps_[wakes.upcoming(7)]);
    const Lp& lp = *lps_[wakes.upcoming(5)];
    prefetch_lines<2>(lp.scheduler);
    prefetch_free_block(lp, for_wakings_);
    if (const Scheduler* scheduler = lps_[wakes.upcoming(3)]->scheduler) scheduler->prefetch_process();
    if (const Scheduler* scheduler = lps_[wakes.upcoming(1)]->scheduler) scheduler->prefetch_its_state();
  }

  [[gnu::always_inline]] void before_messages(const EventQueue& messages) const {
    if (!is_on_) return;
    __builtin_prefetch(&messages.upcoming(EventQueue::horizon));
    if (const std::uint32_t slot = slot_of(messages.upcoming(12)); slot < placement_.size())
      __builtin_prefetch(&lps_[slot]);
    if (const std::uint32_t slot = slot_of(messages.upcoming(6)); slot < placement_.size())
      are_tiny_ ? prefetch_lines<4>(lps_[slot]) : for_messages_.front.prefetch(lps_[slot]);
    if (are_tiny_) return;
    if (const std::uint32_t slot = slot_of(messages.upcoming(2)); slot < placement_.size())
      second_link(*lps_[slot], for_messages_);
  }

 private:
  struct Footprints {
    Footprint front;       // of the LP, where the model's own members lie
    Footprint free_block;  // the one that it would take next
  };

  /// For a message with no delay, as soon as it is sent.
  static void foresee(void* prefetcher, std::uint32_t lp);

  std::uint32_t slot_of(const Event& message) const { return placement_.slot_of(message.key.target); }

  [[gnu::always_inline]] static void prefetch_free_block(const Lp& lp, const Footprints& footprints) {
    if (footprints.free_block.empty()) return;
    footprints.free_block.prefetch(lp.heap.next_block_or_self());
    lp.heap.prefetch_free_lists();
  }

  [[gnu::always_inline]] static void second_link(const Lp& lp, const Footprints& footprints) {
    prefetch_free_block(lp, footprints);
    __builtin_prefetch(lp.first_receiver());
    if (lp.scheduler != nullptr) lp.scheduler->notices.prefetch_notices();
  }

  const std::vector<Lp*>& lps_;
  const Placement& placement_;
  bool is_on_ = false;
  bool are_tiny_ = false;  // the LPs: four lines are all of one
  const Lp* foreseen_ = nullptr;
  std::uint32_t steps_between_samples_ = 0;
  Footprints for_wakings_;
  Footprints for_messages_;
};

}  // namespace simwarp::detail
