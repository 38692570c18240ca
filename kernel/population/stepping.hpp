// The loop in which both engines take steps, in the one order of the run.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>

#include <cstdint>

namespace simwarp::detail {

enum class Verdict : std::uint8_t { take, pick_again, stop };

/// It is the engine's, as a step that is abandoned loses the loop's locals.
struct Burst {
  std::uint32_t most = 0;
  std::uint32_t taken = 0;
  const Event* message = nullptr;  // of the running step; null for notices
  Event passed{};
};

/// Whether the last step has sent just one message, and that comes next. It then needs no queue.
[[gnu::always_inline]] inline bool has_sent_next_step(Population& population) {
  Outbox& outbox = population.outbox();
  if (outbox.size() != 1 || outbox.begin()->key.depth == 0) return false;
  const Time now = outbox.begin()->key.time;
  return now < outbox.due() && now < population.wakes.time() && now < population.queue.top().key.time;
}

/// `engine` gives a Verdict before_notices() and before_message(), and says whether it lets_pass() a message
/// straight from one step to the next. It takes the effects in after_step(), and what was sent in route().
template <class Engine>
[[gnu::always_inline]] inline void take_steps(Population& population, Burst& burst, Engine& engine) {
  Outbox& outbox = population.outbox();
  WakeQueue& wakes = population.wakes;
  population.run().message_of_step = &burst.message;
  const auto deliver = [&](const Event& message) __attribute__((always_inline)) {
    const std::uint32_t slot = engine.slot_of(message);
    Lp& lp = population.lp_in(slot);
    const Time notice = lp.next_notice();
    burst.message = &message;
    population.deliver(lp, message);
    if (lp.scheduler != nullptr && lp.next_notice() != notice) wakes.set(slot, lp.next_notice());
    engine.after_step(slot, lp, &message);
    message.free_payload();
  };

  while (burst.taken < burst.most) {
    const Event& first = population.first_message([&](std::span<Event> kept) { engine.route(kept); });
    const bool notices_are_next = population.notices_come_before(first);
    const Verdict verdict =
        notices_are_next ? engine.before_notices(wakes.time(), wakes.slot()) : engine.before_message(first);
    if (verdict == Verdict::stop) return;
    if (verdict == Verdict::pick_again) continue;

    if (notices_are_next) {
      const std::uint32_t slot = wakes.slot();
      Lp& lp = population.lp_in(slot);
      burst.message = nullptr;
      population.wake(lp);
      wakes.postpone_first(lp.next_notice());
      population.prefetch_processes();
      engine.after_step(slot, lp, nullptr);
    } else {
      population.prefetch_receivers();
      deliver(population.queue.pop());
    }
    while (++burst.taken < burst.most && has_sent_next_step(population) && engine.lets_pass(*outbox.begin()))
      deliver(burst.passed = outbox.take_last());
    outbox.keep();
  }
}

}  // namespace simwarp::detail
