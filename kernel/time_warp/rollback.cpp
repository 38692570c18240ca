// How the speculator undoes steps, and cancels what they sent.
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

namespace simwarp::detail {

// The anti-message is first in the queue. Its message is next, or else has been taken and must be put back.
void Speculator::annihilate() {
  const Event anti = pop_message();
  if (!anti.cancels(first_open_message())) {
    roll_back(population_.placement.slot_of(anti.key.target), anti.key);
    if (cannot_undo_) return receive(anti);  // it holds GVT back
    if (!anti.cancels(first_open_message())) {
      throw Error("LP " + std::to_string(anti.key.sender) + " acted differently in a replay, at time " +
                  show_time(anti.key.sent_at) + ": run with --check-rollback");
    }
  }
  pop_message().free_payload();
}

void Speculator::roll_back(std::uint32_t slot, const Key& key) {
  route_kept();
  population_.require_no_outside_owner();
  const Activity before = pulse_.activity.load(std::memory_order_relaxed);
  pulse_.set(Activity::rollback);
  const double began = transport_.clock();
  undo(slot, key);
  if (!sweep_) shelter_.note_rollback(slot);
  lazy_.await_repeats(slot, undone_.sent);
  const double seconds = transport_.clock() - began;
  seen_.undoing_seconds += seconds;
  // One that was held up by something else must not scare the throttle.
  const auto steps = static_cast<double>(std::exchange(undone_.steps, 0));
  const double likely_most = 4 * (steps + static_cast<double>(std::exchange(undone_.coasted, 0))) + 1000;
  throttle.note_rollback(steps, std::clamp(seconds / throttle.step_seconds(), 1.0, likely_most));
  pulse_.set(before);
}

void Speculator::undo(std::uint32_t slot, const Key& key) {
  Lp& lp = population_.lp_in(slot);
  if (!history_.roll_back(slot, lp, key, undone_)) {
    cannot_undo_ = true;
    return;
  }
  held_output_.roll_back(key);
  population_.note_restored(lp);
  sweep_ ? sweep_->set_notice(slot, lp.next_notice()) : population_.wakes.set(slot, lp.next_notice());
  edition_ += 2;

  for (const Event& input : undone_.inputs) receive(input);
  undone_.inputs.clear();
  ++profile_.rollbacks;
  profile_.events_committed -= undone_.steps;
  profile_.events_rolled_back += undone_.steps;
  profile_.events_replayed += undone_.coasted;
}

void Speculator::cancel_overdue(Stamp next_step) {
  lazy_.cancel_overdue(next_step);
  send_anti_messages();
}

void Speculator::cancel_all_undone() { cancel_overdue({forever, 0}); }

void Speculator::send_anti_messages() {
  const Placement& placement = population_.placement;
  const std::uint64_t sent_before = profile_.messages_sent;
  for (const Event& anti : lazy_.anti_messages) {
    const std::uint32_t target = anti.key.target;
    placement.slot_of(target) < placement.size() ? receive(anti)
                                                 : aggregator_.post(placement.rank_of(target), anti);
  }
  throttle.note_anti_messages(profile_.messages_sent - sent_before);
  throttle.note_waste(static_cast<double>(lazy_.anti_messages.size()) / 2);
  profile_.anti_messages += lazy_.anti_messages.size();
  lazy_.anti_messages.clear();
}

gvt::Point Speculator::first_open_step() {
  const Event& first = first_open_message();
  if (!population_.notices_come_before(first)) return {first.key.time, first.key.depth, first.key.target};
  if (population_.wakes.time() == forever) return {};
  return {population_.wakes.time(), 0, population_.placement.lp_in(population_.wakes.slot())};
}

gvt::Point Speculator::first_pending() {
  const gvt::Point open = first_open_step();
  if (!sweep_) return open;
  const Stamp closed = sweep_->first_closed();
  return std::min(open, {closed.time, closed.depth, open.holder});
}

// Whatever lazy cancellation still holds back is later than this, so GVT need not know of it.
gvt::Point Speculator::next_step() {
  for (;;) {
    while (!cannot_undo_ && first_open_message().is_anti()) annihilate();
    const gvt::Point open = first_open_step();
    if (!lazy_.may_be_overdue({open.time, open.depth})) return sweep_ ? first_pending() : open;
    cancel_overdue({open.time, open.depth});
  }
}

void Speculator::return_to(Time last_time) {
  sweep_.reset();
  for (std::uint32_t slot = 0; slot < population_.placement.size() && !cannot_undo_; ++slot) {
    const Lp& lp = population_.lp_in(slot);
    if (lp.now() > last_time) undo(slot, {last_time, UINT32_MAX, lp.id(), 0, 0, 0});
    undone_ = {};
  }
}

void Speculator::stand_down() {
  sweep_.reset();
  history_.retire();
}

}  // namespace simwarp::detail
