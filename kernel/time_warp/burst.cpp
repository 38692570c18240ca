// How far the speculator's steps may go: by lookahead, throttle and memory.
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

Time just_after(Time time) { return std::nextafter(time, forever); }

Stamp just_before(Stamp stamp) {
  return stamp.depth > 0 ? Stamp{stamp.time, stamp.depth - 1}
                         : Stamp::end_of(std::nextafter(stamp.time, -1.0));
}

}  // namespace

void Speculator::follow(const Tactics& tactics) {
  if (tactics.method != tactics_.method || blocks_are_outdated()) sweep_.reset();
  tactics_ = tactics;
  has_guessed_ = has_guessed_ || tactics.guesses;
  if (tactics.method.sweeps && !sweep_) begin_sweep();
  if (transport_.size() == 1) safe_ = {forever, 0};
}

bool Speculator::blocks_are_outdated() const {
  return population_.lp_bytes() > 2 * bytes_when_blocked_ ||
         seen_.traffic.talks().size() > 2 * talks_when_blocked_ + 1024;
}

void Speculator::begin_sweep() {
  const Placement& placement = population_.placement;
  if (blocks_are_outdated()) {
    talks_when_blocked_ = seen_.traffic.talks().size();
    bytes_when_blocked_ = population_.lp_bytes();
    std::vector<double> sizes;
    for (std::uint32_t slot = 0; slot < placement.size(); ++slot)
      sizes.push_back(static_cast<double>(population_.lp_in(slot).heap.image_size()));
    // Larger blocks have fewer stragglers, which is worth some cache misses where there are any.
    const std::size_t block_bytes = tuning_.block_bytes * (tactics_.method.saves ? 3 : 1);
    const std::size_t blocks = std::min(bytes_when_blocked_ / block_bytes, sizes.size()) + 1;
    block_of_slot_ = seen_.traffic.form_blocks(placement, model_.lps, sizes, blocks);
  }
  sweep_.emplace(population_, block_of_slot_);
  throttle.begin_sweeps(placement.size());
}

void Speculator::open_window_if_due(Time last_time) {
  if (!sweep_->all_blocks_are_open() || first_open_step().time < forever) return;
  const Time start = sweep_->first_closed().time;
  if (start > last_time) return;
  Time end = just_after(last_time);
  if (tactics_.method.saves) {
    if (start > throttle.sweep_horizon()) return;
    throttle.note_window_done();
    end = std::min(end, start + throttle.sweep_window());
    if (history_.epoch_is_ripe()) history_.close_epoch();
  } else {
    // Half of the lookahead, so that a rank need not wait for the others' windows to end.
    end = std::min(end, start + std::min(tactics_.between_lps, tactics_.between_ranks * 0.499));
    if (safe_.time < end && gvt_.time < start) return;
    end = std::min(end, safe_.time);
  }
  sweep_->open_window(std::max(end, just_after(start)));
}

Stamp Speculator::burst_limit(Time last_time, bool may_send) {
  // In a sweep that saves, stragglers also come from this rank.
  unsaved_until_ = sweep_ && tactics_.method.saves ? std::min(safe_, {gvt_.time, gvt_.depth + 1}) : safe_;
  Stamp limit = Stamp::end_of(last_time);
  if (seen_.suspect_step < certain_) seen_.suspect_step = {forever, 0};
  if (seen_.suspect_step.time < forever) limit = std::min(limit, just_before(seen_.suspect_step));
  if (!may_send) limit = std::min(limit, gvt_);
  if (!tactics_.method.saves) return std::min(limit, just_before(safe_));

  if (!sweep_) limit = std::min(limit, Stamp::end_of(std::max(throttle.horizon(), safe_.time)));
  const bool logs_are_full = held_bytes() > log_allowance_ ||
                             (!sweep_ && history_.step_log.closed_epochs() > budget.most_closed_epochs());
  // The steps at GVT always run, or nothing would; and those inside a lookahead need no log.
  if (logs_are_full) limit = std::min(limit, std::max(gvt_, just_before(unsaved_until_)));
  if (sweep_ && (is_short_of_memory() || tactics_.is_learning)) sweep_->open_all_blocks();
  return limit;
}

// Without saving, others wait for this rank's promise, which must be renewed several times in a lookahead.
std::uint32_t Speculator::burst_length() const {
  if (tactics_.method.saves && !sweep_) return throttle.burst();
  const double longest = std::clamp(200e-6 / throttle.step_seconds(), 1.0, 512.0);
  if (sweep_ || throttle.time_per_step() == 0) return static_cast<std::uint32_t>(longest);
  const double window_steps = tactics_.between_ranks / throttle.time_per_step();
  return static_cast<std::uint32_t>(std::min(std::max(window_steps / 2, 8.0), longest));
}

void Speculator::tend_step_log() {
  history_.prepare(population_.placement.size());
  log_allowance_ = budget.for_logs(model_bytes());
  if (held_bytes() > log_allowance_) {
    rounds_short_of_memory_ = rounds_to_remember;
    history_.close_epoch();
  }
  const std::size_t epoch_bytes = history_.step_log.bytes_of_open_epoch() +
                                  (takes_turns_ && is_short_of_memory() ? history_.opening_bytes() : 0);
  const bool is_ripe = history_.epoch_is_ripe() || epoch_bytes > log_allowance_ / 4;
  if (!tactics_.method.saves || (is_ripe && !sweep_)) history_.close_epoch();
}

// Not every LP can have a snapshot. Either all take turns and are saved again and again, or those that have
// one keep it for long, and the steps of the others wait for GVT. The cheaper way wins.
void Speculator::note_short_of_memory(std::size_t snapshot_size) {
  if (!std::exchange(rounds_short_of_memory_, rounds_to_remember)) history_.free_spares();
  const History::Costs& costs = history_.costs;
  const double fitting =
      std::min(static_cast<double>(log_allowance_) / static_cast<double>(population_.lp_bytes() + 1), 0.9);
  takes_turns_ =
      (1 - fitting / 2) * costs.copy_seconds(snapshot_size) < (1 - fitting) * tactics_.wait_seconds;
  const bool turn_is_over =
      static_cast<double>(rounds_waited_) * tactics_.wait_seconds > 16 * costs.copy_seconds(held_bytes());
  if (!takes_turns_ && !turn_is_over) return;
  rounds_waited_ = 0;
  history_.close_epoch();
}

bool Speculator::needs_gvt() const {
  if (sweep_) return false;
  if (history_.step_log.closed_epochs() > budget.most_closed_epochs() / 3) return true;
  return budget.may_still_send() < budget.sending_allowance() / 2;
}

Standing Speculator::standing(Time next_time, Time last_time) const {
  // Others must not run unsaved past an end that they have not heard of yet.
  const Time end = std::min(last_time, std::max(held_output_.first_stop().time, 0.0) + model_.lookahead);
  Time promise = std::min(next_time, safe_.time) + tactics_.between_ranks;
  if (promise > end) promise = just_after(end);
  return {sweep_ && !sweep_->all_blocks_are_open() ? sweep_->mean_time() : next_time, promise};
}

std::vector<Effect> Speculator::commit(Stamp gvt) {
  gvt_ = gvt;
  throttle.note_gvt(gvt.time, profile_.events_committed);
  profile_.peak_optimism_bytes = std::max<std::uint64_t>(profile_.peak_optimism_bytes, held_bytes());
  rounds_waited_ += rounds_short_of_memory_ == rounds_to_remember ? 1 : 0;
  rounds_short_of_memory_ = std::max(rounds_short_of_memory_ - 1, 0);
  History::Costs& costs = history_.costs;
  costs.step_seconds = throttle.step_seconds();
  costs.steps_between_rollbacks =
      static_cast<double>(profile_.events_committed + profile_.events_rolled_back + 64) /
      static_cast<double>(profile_.rollbacks + 1);
  costs.guards_for_memory = is_short_of_memory() && tactics_.wait_seconds > 8 * PageGuard::fault_seconds;
  seen_.undoing_seconds +=
      static_cast<double>(std::exchange(history_.page_faults, 0)) * PageGuard::fault_seconds;
  history_.collect_fossils(gvt);
  budget.commit(gvt);
  // Pairs far in the future would wait long for the front of the queue, and pass for the model's own memory.
  EventQueue& queue = population_.queue;
  const std::size_t tolerated =
      population_.bytes() > budget.limit() + budget.leeway() ? 0 : 1024 + queue.size() / 8;
  if (queue.anti_messages() > tolerated) queue.annihilate_pairs();
  population_.require_fit(budget.limit(), budget.leeway());
  population_.require_no_outside_owner();
  return held_output_.commit(gvt);
}

}  // namespace simwarp::detail
