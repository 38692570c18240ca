// The speculator's steps.
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

#include <simwarp/detail/kernel/population/handover.hpp>

#include <type_traits>

namespace simwarp::detail {

Speculator::Speculator(const Surroundings& surroundings, Population& population, Budget allowed, Time start)
    : throttle(start, surroundings.seen.profile.events_committed, surroundings.transport.size(),
               surroundings.ranks_are_far),
      budget(std::move(allowed)),
      model_(surroundings.model),
      tuning_(surroundings.tuning),
      transport_(surroundings.transport),
      aggregator_(surroundings.aggregator),
      pulse_(surroundings.pulse),
      seen_(surroundings.seen),
      profile_(seen_.profile),
      population_(population),
      gvt_{start, 0},
      safe_{start, 0},
      certain_{start, 0},
      lazy_(population.placement.size()),
      shelter_(surroundings.model, population.placement) {
  population.before_vacating(PageGuard::give_up_on);
}

// The edition changes only in a rollback, which begins with this.
template <class Messages>
void Speculator::route_kept(Messages& messages, std::span<Event> kept) {
  const Placement& placement = population_.placement;
  if (seen_.traffic.is_open()) [[unlikely]] {
    for (const Event& event : kept) seen_.traffic.note({event.key.sender, event.key.target});
  }
  if (seen_.load.traffic.is_open()) [[unlikely]] {
    for (const Event& event : kept) seen_.load.traffic.note({event.key.sender, event.key.target});
  }
  sent_bytes_ += kept.size_bytes();
  for (Event& event : kept) {
    const Key& key = event.key;
    event.edition = edition_;
    sent_bytes_ += event.long_size();
    const Time delay = key.time - key.sent_at;
    // A table, as a branch on the target would often be mispredicted.
    constexpr std::array<Time, 2> unless_to_itself{0, forever};
    seen_.between_lps.note(delay + unless_to_itself[key.target == key.sender], key.sent_at);
    if (placement.slot_of(key.target) < placement.size()) {
      messages.push(event);
    } else {
      seen_.between_ranks.note(delay, key.sent_at);
      aggregator_.post(placement.rank_of(key.target), event);
    }
  }
}

void Speculator::route_kept() {
  const std::span<Event> kept = population_.outbox().take_kept();
  sweep_ ? route_kept(*sweep_, kept) : route_kept(population_.queue, kept);
}

void Speculator::enter_effects(const Lp& lp) {
  std::vector<Effect>& effects = population_.outbox().effects;
  for (const Effect& effect : effects) {
    sent_bytes_ += effect.bytes.size();
    // The burst's limit is then too late.
    if (effect.kind == Effect::Kind::stop || effect.kind == Effect::Kind::error) may_send_ = 0;
  }
  held_output_.enter(lp.last_step, effects);
}

void Speculator::create_lps() {
  population_.create_lps(budget.limit(), [&](const Lp& lp) {
    // Constructors come before every step, and are never undone.
    Outbox& outbox = population_.outbox();
    if (!outbox.effects.empty())
      held_output_.enter(Key::of_notices(time_of_constructors, lp.id()), outbox.effects);
    outbox.keep();
    route_kept();
  });
}

// Saving a small LP costs less than the restore points would.
[[gnu::always_inline]] inline bool Speculator::is_sheltered(std::uint32_t slot, const Lp& lp) {
  if (!tactics_.shelters || !shelter_.covers(slot)) return false;
  has_sheltered_ = has_sheltered_ || lp.heap.image_size() >= tuning_.smallest_sheltered;
  return has_sheltered_;
}

/// Returns false if the step must wait: for memory, or until it is clear that the LP must be saved.
bool Speculator::save(std::uint32_t slot, const Lp& lp) {
  constexpr std::size_t worth_timing = 2048;
  constexpr std::size_t worth_waiting = 16 << 10;
  const std::size_t size = history_.snapshot_size(lp);
  const bool all_fit_the_cache = population_.lp_bytes() <= tuning_.block_bytes;  // and are soon saved
  if (tactics_.is_learning && !all_fit_the_cache && size > worth_waiting && size < History::smallest_guarded)
    return false;
  // Some room stays for the logs of those that have a snapshot. A new one of theirs soon frees the old.
  if (held_bytes() + size > (history_.has_snapshot(slot) ? log_allowance_ : log_allowance_ / 8 * 7)) {
    note_short_of_memory(size);
    return false;
  }
  pulse_.set(Activity::saving);
  const double began = size > worth_timing ? transport_.clock() : 0;
  const std::size_t copied = history_.save(slot, lp);
  if (size > worth_timing) {
    const double seconds = transport_.clock() - began;
    seen_.undoing_seconds += seconds;
    if (copied == size) history_.costs.note_copy(size, seconds);
  }
  ++profile_.states_saved;
  pulse_.set(Activity::stepping);
  return true;
}

template <bool Logs, class Messages>
[[gnu::always_inline]] inline bool Speculator::take_step(Messages& messages, std::uint32_t slot, Lp& lp,
                                                         Stamp stamp, bool is_message) {
  bool logs = Logs;
  if (Logs && !history_.is_current(slot)) [[unlikely]] {
    // Even at GVT itself no straggler can come before notices.
    logs = !(stamp < unsaved_until_) && (is_message || stamp.time > gvt_.time) && !is_sheltered(slot, lp);
    if (!logs) history_.forget(slot);
    if (logs && !save(slot, lp)) return false;
  }

  const Event* message = nullptr;
  if (is_message) {
    population_.prefetch(messages);
    burst_.message = message = &messages.pop();
    population_.deliver(lp, *message);
  } else {
    burst_.message = nullptr;
    population_.wake(lp);
  }
  if (lp.scheduler != nullptr) {
    if constexpr (std::is_same_v<Messages, BlockSweep>) {
      messages.set_notice(slot, lp.next_notice());
    } else {
      is_message ? population_.wakes.set(slot, lp.next_notice())
                 : population_.wakes.postpone_first(lp.next_notice());
    }
    if (!is_message) population_.prefetch_processes();
  }

  Outbox& outbox = population_.outbox();
  if constexpr (Logs) {
    for (Event& event : outbox) event.edition = edition_;
    const bool awaits_repeats = lazy_.awaits(slot);
    const std::size_t repeats = awaits_repeats ? lazy_.confirm(slot, outbox) : 0;
    if (logs) history_.log(slot, lp, message, outbox);
    if (awaits_repeats) [[unlikely]] {
      outbox.drop_first(repeats);
      send_anti_messages();
    }
  }
  if (is_message) message->free_payload();
  outbox.keep();
  if (!outbox.effects.empty()) [[unlikely]]
    enter_effects(lp);
  return true;
}

template <bool Logs, class Messages>
void Speculator::run_burst(Messages& messages, Stamp limit, std::uint32_t burst) {
  constexpr bool sweeps = std::is_same_v<Messages, BlockSweep>;
  while (burst_.taken < burst && sent_bytes_ < may_send_) {
    const Event& first =
        population_.first_message(messages, [&](std::span<Event> kept) { route_kept(messages, kept); });
    const bool notices = population_.notices_come_before(first);
    const Stamp stamp = notices ? Stamp{population_.wakes.time(), 0} : first.key.stamp();
    if (Logs && lazy_.may_be_overdue(stamp)) [[unlikely]] {
      cancel_overdue(stamp);
      continue;
    }
    if (limit < stamp) {
      if constexpr (sweeps) {
        // A block that cannot finish must not keep the others from earlier steps.
        if (stamp.time == forever ? messages.open_next_block() : messages.open_all_blocks()) continue;
      }
      break;
    }

    pulse_.set(Activity::stepping);
    if (notices) {
      const std::uint32_t slot = population_.wakes.slot();
      if (!take_step<Logs>(messages, slot, population_.lp_in(slot), stamp, false)) break;
    } else {
      const std::uint32_t slot = population_.placement.slot_of(first.key.target);
      Lp& lp = population_.lp_in(slot);
      if (first.is_anti() || first.key < lp.last_step) [[unlikely]] {
        first.is_anti() ? annihilate() : roll_back(slot, Key(first.key));
        if (cannot_undo_) break;
        continue;
      }
      if (!take_step<Logs>(messages, slot, lp, stamp, true)) break;
    }
    if (!sweeps || burst_.latest < stamp) burst_.latest = stamp;
    ++burst_.taken;
  }
}

std::uint32_t Speculator::take_steps(Time last_time) {
  if (cannot_undo_) return 0;
  // There is no point in passing a stop or an error of our own, even one that may be undone.
  last_time = std::min({last_time, std::max(held_output_.first_stop().time, 0.0) + model_.lookahead,
                        std::max(held_output_.first_error().time, 0.0)});
  const bool logs = tactics_.method.saves || !history_.step_log.empty() || !lazy_.empty();
  if (logs) {
    tend_step_log();
  } else {
    history_.retire_and_mend();
  }
  if (sweep_) open_window_if_due(last_time);
  if (!throttle.has_stepped()) throttle.note_first_step(first_pending().time);
  if (throttle.goes_by_own_clock()) throttle.note_own_clock(first_pending().time, profile_.events_committed);
  const Stamp limit = burst_limit(last_time, budget.may_still_send() > 0);
  may_send_ = std::max<std::size_t>(budget.may_still_send(), 4096);
  return seen_.load.is_open() ? run_sampled_burst(logs, limit, burst_length())
                              : run_burst(logs, limit, burst_length());
}

std::uint32_t Speculator::run_burst(bool logs, Stamp limit, std::uint32_t burst) {
  sent_bytes_ = 0;
  burst_ = {.logs = logs};
  const std::size_t bytes_before = population_.lp_bytes();
  // What steps allocate counts as what they send does: either may be undone, and must not pass for the model.
  population_.set_ceiling(
      std::min(bytes_before + std::max<std::size_t>(may_send_, 64 << 10), budget.limit() + budget.leeway()));
  const auto run = [&](auto& messages) {
    logs ? run_burst<true>(messages, limit, burst) : run_burst<false>(messages, limit, burst);
  };
  if (const auto abandoned = guard_.run([&] { sweep_ ? run(*sweep_) : run(population_.queue); }))
    recover(*abandoned);
  route_kept();
  profile_.events_committed += burst_.taken;
  sent_bytes_ += std::max(population_.lp_bytes(), bytes_before) - bytes_before;
  budget.note_sent(burst_.latest, sent_bytes_);
  may_send_ -= std::min(may_send_, sent_bytes_);
  return burst_.taken;
}

std::uint32_t Speculator::run_sampled_burst(bool logs, Stamp limit, std::uint32_t burst) {
  std::uint32_t taken = 0;
  while (taken < burst) {
    const std::uint32_t untimed = std::min(steps_until_timed_, burst - taken);
    const std::uint32_t lp = untimed == 0 ? first_open_step().holder : 0;
    const double began = untimed == 0 ? transport_.clock() - seen_.undoing_seconds : 0;
    const std::uint32_t steps = run_burst(logs, limit, std::max(untimed, 1U));
    taken += steps;
    if (steps > 0 && untimed == 0) {
      // The rank may have lost its core meanwhile.
      const double seconds = transport_.clock() - seen_.undoing_seconds - began;
      seen_.load.note(lp, std::clamp(seconds, 0.0, 64 * throttle.step_seconds()));
      steps_until_timed_ = seen_.load.gap(throttle.step_seconds());
    } else {
      steps_until_timed_ -= steps;
    }
    if (steps < std::max(untimed, 1U) || cannot_undo_) break;
  }
  return taken;
}

}  // namespace simwarp::detail
