#include <simwarp/detail/kernel/time_warp/stepping/speculator.hpp>

#include <simwarp/detail/kernel/population/crash_report.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

Stamp just_before(Stamp stamp) {
  return stamp.depth > 0 ? Stamp{stamp.time, stamp.depth - 1}
                         : Stamp::end_of(std::nextafter(stamp.time, -1.0));
}

}  // namespace

/// What Time Warp adds to the stepping loop.
template <bool Logs>
class Speculator::Hooks {
 public:
  explicit Hooks(Speculator& owner)
      : owner_(owner), undoer_(owner.undoer), population_(owner.population_), pulse_(owner.rank_.pulse) {}

  std::uint32_t slot_of(const Event& message) const {
    return population_.placement.slot_of(message.key.target);
  }
  void route(std::span<Event> kept) { owner_.route(kept); }

  [[gnu::always_inline]] Verdict before_notices(Time time, std::uint32_t slot) {
    if (!is_open({time, 0})) [[unlikely]]
      return cancel_or_stop({time, 0});
    return prepare(slot, {time, 0}, false) ? Verdict::take : Verdict::stop;
  }

  [[gnu::always_inline]] Verdict before_message(const Event& message) {
    if (!is_open(message.key.stamp())) [[unlikely]]
      return cancel_or_stop(message.key.stamp());
    const std::uint32_t slot = slot_of(message);
    if (message.is_anti() || message.key < population_.lp_in(slot).last_step) [[unlikely]]
      return undo_for(Event(message), slot);
    return prepare(slot, message.key.stamp(), true) ? Verdict::take : Verdict::stop;
  }

  [[gnu::always_inline]] bool lets_pass(const Event& message) {
    const Key& key = message.key;
    const std::uint32_t slot = slot_of(message);
    if (slot >= population_.placement.size() || !is_open(key.stamp()) ||
        key < population_.lp_in(slot).last_step || !prepare(slot, key.stamp(), true))
      return false;
    owner_.note_talk(owner_.rank_.seen, key);
    return true;
  }

  [[gnu::always_inline]] void after_step(std::uint32_t slot, const Lp& lp, const Event* message) {
    Outbox& outbox = population_.outbox();
    if constexpr (Logs) {
      for (Event& event : outbox) event.edition = undoer_.edition;
      const bool awaits_repeats = undoer_.lazy.awaits(slot);
      const std::size_t repeats = awaits_repeats ? undoer_.lazy.confirm(slot, outbox) : 0;
      if (is_logged_) undoer_.history.log(slot, lp, message, outbox);
      if (awaits_repeats) [[unlikely]] {
        outbox.drop_first(repeats);
        undoer_.send_anti_messages();
      }
    }
    owner_.latest_ = lp.last_step.stamp();
    if (!outbox.effects.empty()) [[unlikely]]
      owner_.enter_effects(slot, lp.last_step);
  }

 private:
  bool is_open(Stamp stamp) const {
    return !(owner_.limit_ < stamp) && !(Logs && undoer_.lazy.may_be_overdue(stamp));
  }

  [[gnu::noinline]] Verdict cancel_or_stop(Stamp stamp) {
    if (!Logs || !undoer_.lazy.may_be_overdue(stamp)) return Verdict::stop;
    undoer_.cancel_overdue(stamp);
    return Verdict::pick_again;
  }

  // The kept events are later, so `message` stays first.
  [[gnu::noinline]] Verdict undo_for(const Event& message, std::uint32_t slot) {
    owner_.route_kept();
    population_.queue.top();
    message.is_anti() ? undoer_.annihilate() : undoer_.roll_back_for(slot, message.key);
    return undoer_.cannot_undo ? Verdict::stop : Verdict::pick_again;
  }

  /// Returns false if the step must wait for GVT.
  [[gnu::always_inline]] bool prepare(std::uint32_t slot, Stamp stamp, bool is_message) {
    pulse_.set(Activity::stepping);
    is_logged_ = Logs;
    if (!Logs || undoer_.history.is_current(slot)) [[likely]]
      return true;
    const Lp& lp = population_.lp_in(slot);
    // Even at GVT itself no straggler can come before notices.
    is_logged_ = !(stamp < owner_.bounds_.safe) && (is_message || stamp.time > owner_.bounds_.gvt.time) &&
                 !owner_.is_spared(slot, lp);
    if (!is_logged_) undoer_.history.skip_step(slot);
    return !is_logged_ || owner_.save(slot, lp);
  }

  Speculator& owner_;
  Undoer& undoer_;
  Population& population_;
  Pulse& pulse_;
  bool is_logged_ = false;
};

Speculator::Speculator(Rank& rank)
    : undoer(rank),
      rank_(rank),
      population_(*rank.population),
      tactics_(rank.strategy.tactics()),
      bounds_(rank.bounds),
      budget_(rank.memory_limit, rank.transport.size()) {
  undoer.history.costs.wait_seconds = tactics_.wait_seconds;
}

void Speculator::create_lps() {
  is_sampling_ = true;
  population_.create_lps(budget_.limit(), [&](const Lp& lp) {
    // Constructors come before every step, and are never undone.
    if (!population_.outbox().effects.empty())
      enter_effects(population_.placement.slot_of(lp.id()), Key::of_notices(time_of_constructors, lp.id()));
    population_.outbox().keep();
    route_kept();
  });
}

std::uint32_t Speculator::take_burst(Time last_time) {
  if (undoer.cannot_undo) return 0;
  has_guessed_ = has_guessed_ || tactics_.is_learned;
  const bool logs = tactics_.saves || !undoer.history.step_log.empty() || !undoer.lazy.empty();
  logs ? tend_step_log() : undoer.history.retire();
  if (rank_.throttle.needs_own_clock())
    rank_.throttle.note_own_clock(first_pending(population_).time, rank_.profile.events_committed);
  if (Stamp& suspect = rank_.seen.suspect_step; suspect < bounds_.certain) suspect = {forever, 0};
  // There is no point in passing an error of our own, even one that may be undone.
  limit_ =
      burst_limit(std::min({last_time, last_time_to_go(), std::max(undoer.output.first_error().time, 0.0)}));
  may_send_ = std::max<std::size_t>(budget_.may_still_send(), 4096);
  is_sampling_ = rank_.seen.traffic.is_open() || rank_.seen.load.traffic.is_open();
  return rank_.seen.load.is_open() ? run_and_sample(logs) : run(logs, burst_length());
}

Time Speculator::last_time_to_go() const {
  return std::min(rank_.end.time, std::max(undoer.output.first_stop().time, 0.0) + rank_.model.lookahead);
}

Stamp Speculator::burst_limit(Time last_time) const {
  Stamp limit = Stamp::end_of(last_time);
  if (rank_.seen.suspect_step.time < forever) limit = std::min(limit, just_before(rank_.seen.suspect_step));
  if (budget_.may_still_send() == 0) limit = std::min(limit, bounds_.gvt);
  if (!tactics_.saves) return std::min(limit, just_before(bounds_.safe));

  limit = std::min(limit, Stamp::end_of(std::max(rank_.throttle.horizon(), bounds_.safe.time)));
  const bool logs_are_full = undoer.bytes() > log_allowance_ ||
                             undoer.history.step_log.closed_epochs() > budget_.most_closed_epochs();
  // The steps at GVT always run, or nothing would; and safe ones need no log.
  return logs_are_full ? std::min(limit, std::max(bounds_.gvt, just_before(bounds_.safe))) : limit;
}

std::uint32_t Speculator::burst_length() const {
  return tactics_.saves ? rank_.throttle.burst() : rank_.throttle.burst_within(tactics_.lookahead);
}

void Speculator::tend_step_log() {
  History& history = undoer.history;
  history.prepare(population_.placement.size());
  log_allowance_ = budget_.for_logs(population_.bytes());
  const bool is_full = undoer.bytes() > log_allowance_;
  if (is_full) rounds_waiting_ = rounds_short_of_memory_ = rounds_to_remember;
  const std::size_t bytes = history.later_bytes();
  const std::size_t opening = history.opening_bytes();
  if (is_full || !tactics_.saves || bytes >= rules::epoch_bytes(opening) ||
      bytes + (takes_turns_ && is_short_of_memory() ? opening : 0) > log_allowance_ / 4)
    history.close_epoch();
}

std::uint32_t Speculator::run(bool logs, std::uint32_t most) {
  burst_.most = most;
  burst_.taken = 0;
  logs_ = logs;
  sent_bytes_ = 0;
  const std::size_t bytes_before = population_.lp_bytes();
  // What steps allocate counts as what they send does: either may be undone, and must not pass for the model.
  population_.set_ceiling(std::min(bytes_before + std::max<std::size_t>(may_send_, 64 << 10),
                                   budget_.limit() + budget_.leeway()));
  const auto take = [this](auto hooks) { take_steps(population_, burst_, hooks); };
  if (auto abandoned = guard_.run([&] { logs ? take(Hooks<true>(*this)) : take(Hooks<false>(*this)); }))
    recover(*abandoned);
  route_kept();
  rank_.profile.events_committed += burst_.taken;
  budget_.note_sent(latest_, sent_bytes_ + std::max(population_.lp_bytes(), bytes_before) - bytes_before);
  return burst_.taken;
}

std::uint32_t Speculator::run_and_sample(bool logs) {
  if (steps_until_timed_ > 0) {
    steps_until_timed_ -= run(logs, std::min(steps_until_timed_, burst_length()));
    return burst_.taken;
  }
  Readings& seen = rank_.seen;
  const std::uint32_t lp = first_pending(population_).holder;
  const double began = rank_.transport.clock() - seen.undoing_seconds;
  if (run(logs, 1) == 0) return 0;
  seen.load.note(lp, rank_.transport.clock() - seen.undoing_seconds - began, rank_.throttle.step_seconds());
  steps_until_timed_ = seen.load.gap(rank_.throttle.step_seconds());
  return 1;
}

// Messages sent at time 0 do not count for a lookahead, as models often set themselves up with no delay.
[[gnu::always_inline]] inline void Speculator::note_talk(Readings& seen, const Key& key) const {
  if (is_sampling_) [[unlikely]] {
    seen.traffic.note({key.sender, key.target});
    seen.load.traffic.note({key.sender, key.target});
  }
  // A table, as a branch on the target would often be mispredicted.
  constexpr std::array<Time, 2> unless_to_itself{0, forever};
  const Time delay = key.time - key.sent_at + unless_to_itself[key.target == key.sender];
  if (delay < seen.shortest_between_lps && key.sent_at > 0) [[unlikely]]
    seen.shortest_between_lps = delay;
}

void Speculator::route(std::span<Event> kept) {
  // Locals, as any store to an event could be one to a member, for all that the compiler knows.
  const Placement& placement = population_.placement;
  EventQueue& queue = population_.queue;
  Rank& rank = rank_;
  const std::uint32_t edition = undoer.edition;
  std::size_t bytes = kept.size_bytes();
  for (Event& event : kept) {
    const Key& key = event.key;
    event.edition = edition;
    bytes += event.long_size();
    note_talk(rank.seen, key);
    if (placement.slot_of(key.target) < placement.size()) {
      queue.push(event);
    } else {
      rank.seen.between_ranks.note(key.time - key.sent_at, key.sent_at);
      rank.aggregator.post(placement.rank_of(key.target), event);
    }
  }
  sent_bytes_ += bytes;
  if (sent_bytes_ >= may_send_) burst_.most = 0;
}

void Speculator::spread_broadcasts() {
  Readings& seen = rank_.seen;
  for (Event& event : population_.outbox().take_broadcasts()) {
    const Time delay = event.key.time - event.key.sent_at;
    seen.between_ranks.note(delay, event.key.sent_at);
    if (event.key.sent_at > 0) seen.shortest_between_lps = std::min(seen.shortest_between_lps, delay);
    sent_bytes_ += (sizeof event + event.long_size()) * static_cast<std::size_t>(rank_.model.lps);
    event.edition = undoer.edition;
    rank_.spread(event);
  }
}

void Speculator::enter_effects(std::uint32_t slot, const Key& step) {
  std::vector<Effect>& effects = population_.outbox().effects;
  for (const Effect& effect : effects) {
    sent_bytes_ += effect.bytes.size();
    // The burst's limit is then too late.
    if (effect.kind == Effect::Kind::stop || effect.kind == Effect::Kind::error) burst_.most = 0;
    if (effect.kind == Effect::Kind::broadcast) spread_broadcasts();
  }
  if (sent_bytes_ >= may_send_) burst_.most = 0;
  undoer.output.enter(slot, step, effects);
}

[[gnu::always_inline]] inline bool Speculator::is_spared(std::uint32_t slot, const Lp& lp) {
  if (!tactics_.spares_interior || !tactics_.saves || !rank_.interior.covers(slot)) return false;
  has_spared_interior_ = has_spared_interior_ || lp.heap.image_size() >= Interior::smallest_lp;
  return has_spared_interior_;
}

/// Returns false if the step must wait until it is safe, or until there is room.
bool Speculator::save(std::uint32_t slot, const Lp& lp) {
  History& history = undoer.history;
  if (lp.last_step.stamp() < bounds_.gvt) history.forget(slot);
  const std::size_t size = lp.heap.image_size();
  const std::size_t held = undoer.bytes() + size;
  const bool is_large = size > History::largest_in_log;
  const bool is_second = is_large && history.has_past(slot);
  // Some room stays for the logs of those that have a snapshot.
  if (held > log_allowance_ / 8 * 7) {
    rounds_short_of_memory_ = rounds_to_remember;
    // Either all LPs take turns and are saved again and again, or the others' steps wait for GVT.
    takes_turns_ = history.costs.copy_seconds(size) < tactics_.wait_seconds;
    if (takes_turns_) history.close_epoch();
  } else if (history.is_worth_saving(slot, size) &&
             (!is_second || held <= rules::ample_bytes(population_.lp_bytes()))) {
    rank_.pulse.set(Activity::saving);
    const double began = is_large ? rank_.transport.clock() : 0;
    history.save(slot, lp, size);
    if (is_large) {
      const double seconds = rank_.transport.clock() - began;
      rank_.seen.undoing_seconds += seconds;
      history.costs.note_copy(size, seconds);
    }
    ++rank_.profile.states_saved;
    rank_.pulse.set(Activity::stepping);
    return true;
  }
  rounds_waiting_ = rounds_to_remember;
  return false;
}

bool Speculator::needs_gvt() const {
  return undoer.history.step_log.closed_epochs() > budget_.most_closed_epochs() / 3 ||
         budget_.may_still_send() < budget_.sending_allowance() / 2;
}

Announcement Speculator::announcement(Time next_time) const {
  // Others must not run unsaved past an end that they have not heard of yet.
  const Time end = last_time_to_go();
  const Time promise = std::min(next_time, bounds_.safe.time) + tactics_.lookahead;
  return {next_time, promise > end ? std::nextafter(end, forever) : promise};
}

void Speculator::add_to(Vote& own) const {
  own.first_stop = undoer.output.first_stop();
  own.first_error = undoer.output.first_error();
  own.raise(Vote::cannot_undo, undoer.cannot_undo);
  own.raise(Vote::lost_lp, has_lost_lp_);
  own.raise(Vote::interior_spared, has_spared_interior_);
  own.raise(Vote::waits_for_gvt, rounds_waiting_ > 0);
  own.survey.uncommitted_bytes = static_cast<double>(budget_.uncommitted());
}

std::string Speculator::commit(Stamp bound, const Survey& survey) {
  RankProfile& profile = rank_.profile;
  profile.peak_optimism_bytes = std::max<std::uint64_t>(profile.peak_optimism_bytes, undoer.bytes());
  rounds_waiting_ = std::max(rounds_waiting_ - 1, 0);
  rounds_short_of_memory_ = std::max(rounds_short_of_memory_ - 1, 0);
  History::Costs& costs = undoer.history.costs;
  costs.step_seconds = rank_.throttle.step_seconds();
  costs.wait_seconds = tactics_.wait_seconds;
  costs.steps_between_rollbacks =
      static_cast<double>(profile.events_committed + profile.events_rolled_back + 64) /
      static_cast<double>(profile.rollbacks + 1);
  undoer.history.collect_fossils(bound);
  budget_.note_others(survey.memory_share, static_cast<std::size_t>(survey.uncommitted_bytes));
  budget_.commit(bound);
  // Pairs far in the future would wait long for the front of the queue, and pass for the model's own memory.
  EventQueue& queue = population_.queue;
  const bool is_over_limit = population_.bytes() > budget_.limit() + budget_.leeway();
  if (queue.anti_messages() > (is_over_limit ? 0 : 1024 + queue.size() / 8)) queue.annihilate_pairs();
  population_.require_fit(budget_.limit(), budget_.leeway());
  population_.require_isolation(profile.events_committed + profile.events_rolled_back);
  return undoer.output.commit(bounds_.reported, bound);
}

// The rest is for steps that crash, loop or take too much memory. One that may yet be undone is put off until
// it is certain. A crash that is certain becomes an error, so that all ranks' output up to it still appears.

Stamp Speculator::running_stamp() const {
  return burst_.message != nullptr ? burst_.message->key.stamp() : Stamp{population_.wakes.time(), 0};
}

std::uint32_t Speculator::running_slot() const {
  return burst_.message != nullptr ? population_.placement.slot_of(burst_.message->key.target)
                                   : population_.wakes.slot();
}

bool Speculator::running_step_is_certain() const {
  const Stamp stamp = running_stamp();
  if (stamp < bounds_.certain || (burst_.message == nullptr && stamp.time <= bounds_.gvt.time)) return true;
  return !running_step_is_saved() && !has_guessed_ && !has_spared_interior_;
}

bool Speculator::must_abandon(Mishap why, std::size_t bytes) const {
  // What is coasted through has run to its end once.
  if (rank_.pulse.activity.load(std::memory_order_relaxed) != Activity::stepping) return false;
  if (why == Mishap::stop) return true;
  if (why == Mishap::memory && population_.bytes() + bytes > budget_.limit() + budget_.leeway()) return true;
  if (running_step_is_certain()) return why == Mishap::fault;
  // Without a snapshot the whole run must go back, which a step that is merely slow or large is not worth.
  constexpr double endless_seconds = 3;
  return running_step_is_saved() || why == Mishap::fault || why == Mishap::exit ||
         (why == Mishap::overdue && rank_.pulse.step_seconds > endless_seconds);
}

void Speculator::end_with_crash(StepGuard::Abandoned& step) {
  const std::uint32_t slot = running_slot();
  Lp& lp = *step.lp;
  std::vector<Effect>& effects = population_.outbox().effects = std::move(step.effects);
  lp.look(lp.now(), [&] {
    context.running = step.process;
    std::string text = CrashReport::describe_step(step.cause, CrashReport::certain_step);
    if (context.run->trace) trace_failure(text);
    effects.push_back({lp.last_step.stamp(), lp.id(), Effect::Kind::error, 0, std::move(text)});
  });
  if (burst_.message != nullptr) burst_.message->free_payload();
  undoer.output.enter(slot, lp.last_step, effects);
  // Its other steps of this instant must neither run its code nor replay this one.
  lp.ended = true;
  population_.wakes.set(slot, forever);
  population_.forsake(&lp);
  if (logs_) undoer.history.forget(slot);
}

void Speculator::recover(StepGuard::Abandoned& step) {
  ++rank_.pulse.steps_abandoned;
  if (step.why == Mishap::fault && running_step_is_certain()) return end_with_crash(step);
  if (step.why == Mishap::stop || running_step_is_certain()) population_.give_up(step, budget_.limit());
  const Stamp stamp = running_stamp();
  const std::uint32_t slot = running_slot();
  const bool is_saved = running_step_is_saved();
  rank_.seen.suspect_step = std::min(rank_.seen.suspect_step, stamp);
  ++rank_.profile.events_rolled_back;

  Key key{std::nextafter(stamp.time, -forever), UINT32_MAX, population_.placement.lp_in(slot), 0, 0, 0};
  if (burst_.message != nullptr) {
    const Event message = *burst_.message;
    key = message.key;
    population_.queue.push(message);
  }
  route_kept();
  if (is_saved) undoer.roll_back(slot, key);
  if (is_saved && !undoer.cannot_undo) return;
  undoer.cannot_undo = has_lost_lp_ = true;
  population_.forsake(step.lp);
}

}  // namespace simwarp::detail
