#include <simwarp/kernel/warp/speculator.hpp>

#include <cmath>

namespace simwarp::detail {

Speculator::Speculator(const Model& model, Population& population, PostOffice& post, Throttle& throttle,
                       Pulse& pulse, RankProfile& profile, Budget budget)
    : population_(population),
      post_(post),
      throttle_(throttle),
      pulse_(pulse),
      profile_(profile),
      lookahead_(model.lookahead),
      histories_(population.placement.size()),
      budget_(std::move(budget)) {}

inline void Speculator::route(const Event& event) {
  if (population_.placement.slot_of(event.key.target) < population_.placement.size()) {
    population_.queue.push(event);
  } else {
    post_.post(population_.placement.rank_of(event.key.target), event);
  }
}

// The edition changes only in a rollback, which begins with this.
void Speculator::route_kept(std::span<Event> kept) {
  for (Event& event : kept) {
    event.edition = edition_;
    sent_bytes_ += sizeof event + event.long_size();
    route(event);
  }
}

[[gnu::always_inline]] inline void Speculator::dispatch(const Lp& lp) {
  Outbox& outbox = population_.outbox();
  outbox.keep();
  if (!outbox.effects.empty()) [[unlikely]] {
    for (const Effect& effect : outbox.effects) sent_bytes_ += effect.bytes.size();
    ledger_.enter(lp.last_step, outbox.effects);
  }
}

void Speculator::create_lps() {
  population_.create_lps([&](const Lp& lp) {
    // Constructors come before every step, and are never undone.
    if (std::vector<Effect>& effects = population_.outbox().effects; !effects.empty()) {
      ledger_.enter(Key::of_notices(-1, lp.id()), effects);
    }
    dispatch(lp);
    route_kept(population_.outbox().take_kept());
    population_.require_fit(budget_.limit());
  });
}

/// Saves the LP if that is due. Returns false if the step must wait for memory.
[[gnu::always_inline]] inline bool Speculator::prepare(History& history, const Lp& lp, bool is_safe) {
  history.prefetch();
  return !history.snapshot_is_due() || save(history, lp, is_safe);
}

bool Speculator::save(History& history, const Lp& lp, bool is_safe) {
  if (is_safe) {
    if (!history.empty()) history.clear();
    return true;
  }
  if (held_bytes() + lp.heap.image_size() > log_allowance_) {
    short_of_memory_ = true;
    return false;
  }
  // Waiting for the lookahead would have spared this, so the throttle weighs it against waiting.
  if (lookahead_ > 0) throttle_.note_waste(histories_.archive.copy_cost(lp.heap.image_size()));
  pulse_.set(Activity::saving);
  histories_.save(population_.placement.slot_of(lp.id()), lp);
  pulse_.set(Activity::stepping);
  return true;
}

/// Takes over the payload.
[[gnu::always_inline]] inline void Speculator::log(History& history, const Lp& lp, const Event* message) {
  Outbox& outbox = population_.outbox();
  if (history.has_doubts() && !history.confirm(lp, outbox)) [[unlikely]] {
    history.cancel_doubted(undone_);
    send_anti_messages();
  }
  if (!history.empty()) {
    history.log(lp, message, outbox, edition_);
  } else if (message != nullptr) {
    message->free_payload();
  }
}

[[gnu::always_inline]] inline bool Speculator::take_message(std::uint32_t slot, Lp& lp, const Event& first) {
  const bool is_safe = first.key.stamp() < safe_;
  History* history = Journal::suits(lp) ? nullptr : &histories_.of(slot);
  if (history != nullptr && !prepare(*history, lp, is_safe)) return false;
  population_.prefetch();
  const Event& message = population_.queue.pop();

  if (history == nullptr && !is_safe) {
    pulse_.set(Activity::saving);
    journal_.open(lp, message, edition_);
    pulse_.set(Activity::stepping);
    ++profile_.states_saved;
    population_.deliver(slot, lp, message);
    journal_.close(lp, population_.outbox());
  } else {
    population_.deliver(slot, lp, message);
    history != nullptr ? log(*history, lp, &message) : message.free_payload();
  }
  dispatch(lp);
  return true;
}

[[gnu::always_inline]] inline bool Speculator::take_notices() {
  const Time time = population_.wakes.time();
  const std::uint32_t slot = population_.wakes.slot();
  Lp& lp = population_.lp_in(slot);
  History& history = histories_.of(slot);
  if (population_.wakes.has_upcoming()) prefetch_bytes(histories_.find(population_.wakes.upcoming(3)), 128);
  // Even at GVT itself no straggler can come before notices.
  if (!prepare(history, lp, Stamp{time, 0} < safe_ || time <= gvt_.time)) return false;
  population_.wake(slot, lp);
  log(history, lp, nullptr);
  dispatch(lp);
  return true;
}

std::uint32_t Speculator::take_steps(Time last_time) {
  const std::size_t model_bytes = population_.bytes();
  log_allowance_ = budget_.for_logs(model_bytes);
  std::size_t may_send = budget_.may_still_send();
  short_of_memory_ |= held_bytes() > log_allowance_;

  // There is no point in passing a stop or an error of our own, even one that may be undone.
  Stamp limit = Stamp::end_of(std::min({last_time, std::max(throttle_.horizon(), safe_.time),
                                        std::max(ledger_.first_stop().time, 0.0) + lookahead_,
                                        std::max(ledger_.first_error().time, 0.0)}));
  if (may_send == 0 || held_bytes() > log_allowance_ || journal_.bytes() > budget_.for_journal(model_bytes)) {
    // The steps at GVT always run, or nothing would; and those inside a lookahead need no log.
    const Stamp last_safe = Stamp::end_of(std::nextafter(safe_.time, -1.0));
    limit = std::min(limit, may_send > 0 ? std::max(gvt_, last_safe) : gvt_);
    may_send = std::max<std::size_t>(may_send, 4096);
  }

  sent_bytes_ = 0;
  Stamp latest;
  std::uint32_t taken = 0;
  for (const std::uint32_t burst = throttle_.burst(); taken < burst && sent_bytes_ < may_send;) {
    const Event& first = population_.first_message([&](std::span<Event> kept) { route_kept(kept); });
    const bool notices = population_.notices_come_before(first);
    const Stamp stamp = notices ? Stamp{population_.wakes.time(), 0} : first.key.stamp();
    if (histories_.may_be_overdue(stamp)) [[unlikely]] {
      cancel_overdue(stamp);
      continue;
    }
    if (limit < stamp) break;
    if (notices) {
      if (!take_notices()) break;
    } else if (first.is_anti()) [[unlikely]] {
      annihilate();
      continue;
    } else {
      const std::uint32_t slot = population_.placement.slot_of(first.key.target);
      Lp& lp = population_.lp_in(slot);
      if (first.key < lp.last_step) [[unlikely]] {  // a straggler
        roll_back(slot, Key(first.key));
        continue;
      }
      if (!take_message(slot, lp, first)) break;
    }
    latest = stamp;
    ++taken;
  }
  route_kept(population_.outbox().take_kept());
  profile_.events_committed += taken;
  budget_.note_sent(latest, sent_bytes_);
  return taken;
}

// The anti-message is first in the queue. Its message is next, or else has been taken and must be put back.
void Speculator::annihilate() {
  EventQueue& queue = population_.queue;
  const Event anti = queue.pop();

  if (!anti.cancels(queue.top())) {
    roll_back(population_.placement.slot_of(anti.key.target), anti.key);
    if (!anti.cancels(queue.top())) {
      throw Error("LP " + std::to_string(anti.key.sender) + " acted differently in a replay, at time " +
                  show_time(anti.key.sent_at) + ": run with --check-rollback");
    }
  }
  queue.pop().free_payload();
}

void Speculator::roll_back(std::uint32_t slot, const Key& key) {
  route_kept(population_.outbox().take_kept());
  const Activity before = pulse_.activity.load(std::memory_order_relaxed);
  pulse_.set(Activity::rollback);
  undo(slot, key);
  if (History* history = histories_.find(slot); history != nullptr && history->has_doubts()) {
    Journal::suits(population_.lp_in(slot)) ? history->cancel_doubted(undone_)
                                            : histories_.watch_doubts(*history);
  }
  send_anti_messages();
  pulse_.set(before);
}

void Speculator::undo(std::uint32_t slot, const Key& key) {
  Lp& lp = population_.lp_in(slot);
  if (History* history = histories_.find(slot); history != nullptr && !history->empty()) {
    history->roll_back(lp, key, undone_);
    throttle_.note_waste(histories_.archive.copy_cost(std::exchange(undone_.restored_bytes, 0)));
  }
  while (!(lp.last_step < key)) Journal::undo(lp, undone_);
  ledger_.roll_back(key);
  population_.after_rollback(slot);
  edition_ += 2;

  for (const Event& input : undone_.inputs) population_.queue.push(input);
  ++profile_.rollbacks;
  profile_.events_committed -= undone_.steps;
  profile_.events_rolled_back += undone_.steps;
  profile_.events_replayed += undone_.replayed;
  throttle_.note_waste(static_cast<double>(undone_.steps + undone_.replayed + 1));
  undone_.inputs.clear();
  undone_.steps = undone_.replayed = 0;
}

void Speculator::cancel_overdue(Stamp next_step) {
  while (History* history = histories_.next_overdue(next_step)) history->cancel_doubted(undone_);
  send_anti_messages();
}

void Speculator::send_anti_messages() {
  const std::uint64_t sent_before = profile_.messages_sent;
  for (const Event& anti : undone_.anti_messages) route(anti);
  throttle_.note_anti_messages(profile_.messages_sent - sent_before);
  throttle_.note_waste(static_cast<double>(undone_.anti_messages.size()));  // each costs about a step
  profile_.anti_messages += undone_.anti_messages.size();
  undone_.anti_messages.clear();
}

// Whatever stays in doubt is later than this, so GVT need not know of it.
gvt::Point Speculator::next_step() {
  for (;;) {
    while (population_.queue.top().is_anti()) annihilate();
    const Event& first = population_.queue.top();
    gvt::Point next;
    if (!population_.notices_come_before(first)) {
      next = {first.key.time, first.key.depth, first.key.target};
    } else if (population_.wakes.time() < forever) {
      next = {population_.wakes.time(), 0, population_.placement.lp_in(population_.wakes.slot())};
    }
    if (!histories_.may_be_overdue({next.time, next.depth})) return next;
    cancel_overdue({next.time, next.depth});
  }
}

std::vector<Effect> Speculator::commit(Stamp gvt, Stamp safe) {
  gvt_ = gvt;
  safe_ = safe;
  profile_.peak_optimism_bytes = std::max<std::uint64_t>(profile_.peak_optimism_bytes, held_bytes());
  profile_.states_saved += std::exchange(histories_.archive.snapshots_taken, 0);
  histories_.archive.step_seconds = throttle_.step_seconds();
  histories_.archive.rollbacks_per_step =
      static_cast<double>(profile_.rollbacks + 1) /
      static_cast<double>(profile_.events_committed + profile_.events_rolled_back + 64);
  journal_.collect_fossils(gvt);
  histories_.collect_fossils(gvt);
  budget_.commit(gvt);
  if (std::exchange(short_of_memory_, false)) relieve_memory();
  // Pairs far in the future would wait long for the front of the queue, and pass for the model's own memory.
  EventQueue& queue = population_.queue;
  const std::size_t tolerated =
      population_.bytes() > budget_.limit() + budget_.leeway() ? 0 : 1024 + queue.size() / 8;
  if (queue.anti_messages() > tolerated) queue.annihilate_pairs();
  population_.require_fit(budget_.limit(), budget_.leeway());
  return ledger_.commit(gvt);
}

// An LP that GVT has passed needs no snapshot until its next step.
void Speculator::relieve_memory() {
  histories_.clear_where(
      [&](std::uint32_t slot) { return population_.lp_in(slot).last_step.stamp() < gvt_; });
}

void Speculator::return_to(Time last_time) {
  for (std::uint32_t slot = 0; slot < population_.placement.size(); ++slot) {
    const Lp& lp = population_.lp_in(slot);
    if (lp.now() > last_time) undo(slot, {last_time, UINT32_MAX, lp.id(), 0, 0, 0});
  }
  undone_.anti_messages.clear();
}

}  // namespace simwarp::detail
