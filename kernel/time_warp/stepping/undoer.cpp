#include <simwarp/detail/kernel/time_warp/stepping/undoer.hpp>

namespace simwarp::detail {

Undoer::Undoer(Rank& rank)
    : lazy(rank.placement().size()),
      output(rank.placement().size()),
      rank_(rank),
      population_(*rank.population) {}

// Its message is next, or else has been taken and must be put back.
void Undoer::annihilate() {
  EventQueue& queue = population_.queue;
  const Event anti = queue.pop();
  if (!anti.cancels(queue.top())) {
    roll_back_for(population_.placement.slot_of(anti.key.target), anti.key);
    if (cannot_undo) return queue.push(anti);  // it holds GVT back
    if (!anti.cancels(queue.top())) {
      throw Error("LP " + std::to_string(anti.key.sender) + " acted differently in a replay, at time " +
                  show_time(anti.key.sent_at) + ": run with --check-rollback");
    }
  }
  queue.pop().free_payload();
}

void Undoer::roll_back_for(std::uint32_t slot, const Key& message) {
  RankProfile& profile = rank_.profile;
  const std::uint64_t undone_before = profile.events_rolled_back;
  roll_back(slot, message);
  if (rank_.options.profile && !cannot_undo)
    profile.add_harm(message.sender, {1, profile.events_rolled_back - undone_before});
}

void Undoer::roll_back(std::uint32_t slot, const Key& key) {
  population_.require_no_outside_owner();
  const Activity before = rank_.pulse.activity.load(std::memory_order_relaxed);
  rank_.pulse.set(Activity::rollback);
  const double began = rank_.transport.clock();
  undo(slot, key);
  rank_.interior.note_rollback(slot);
  lazy.await_repeats(slot, undone_.sent);
  const double seconds = rank_.transport.clock() - began;
  rank_.seen.undoing_seconds += seconds;
  rank_.throttle.note_rollback(static_cast<double>(std::exchange(undone_.steps, 0)),
                               static_cast<double>(std::exchange(undone_.coasted, 0)), seconds);
  rank_.pulse.set(before);
}

void Undoer::undo(std::uint32_t slot, const Key& key) {
  Lp& lp = population_.lp_in(slot);
  if (!history.roll_back(slot, lp, key, undone_)) {
    cannot_undo = true;
    return;
  }
  output.roll_back(slot, key);
  population_.note_restored(lp);
  population_.wakes.set(slot, lp.next_notice());
  edition += 2;

  population_.queue.push(undone_.inputs);
  undone_.inputs.clear();
  RankProfile& profile = rank_.profile;
  ++profile.rollbacks;
  profile.events_committed -= undone_.steps;
  profile.events_rolled_back += undone_.steps;
  profile.events_replayed += undone_.coasted;
}

void Undoer::cancel_overdue(Stamp next_step) {
  lazy.cancel_overdue(next_step);
  send_anti_messages();
}

void Undoer::send_anti_messages() {
  const Placement& placement = population_.placement;
  const std::uint64_t sent_before = rank_.profile.messages_sent;
  for (const Event& anti : lazy.anti_messages) {
    const std::uint32_t target = anti.key.target;
    if (placement.holds(target)) {
      population_.queue.push(anti);
    } else if (target == Key::all_lps) {
      rank_.spread(anti);
    } else {
      rank_.aggregator.post(placement.rank_of(target), anti);
    }
  }
  rank_.throttle.note_anti_messages(lazy.anti_messages.size(), rank_.profile.messages_sent - sent_before);
  rank_.profile.anti_messages += lazy.anti_messages.size();
  lazy.anti_messages.clear();
}

// Whatever lazy cancellation still holds back is later than this, so GVT need not know of it.
gvt::Point Undoer::next_step() {
  for (;;) {
    while (!cannot_undo && population_.queue.top().is_anti()) annihilate();
    const gvt::Point first = first_pending(population_);
    if (!lazy.may_be_overdue({first.time, first.depth})) return first;
    cancel_overdue({first.time, first.depth});
  }
}

void Undoer::return_to(Time last_time) {
  for (std::uint32_t slot = 0; slot < population_.placement.size() && !cannot_undo; ++slot) {
    const Lp& lp = population_.lp_in(slot);
    if (lp.now() > last_time) undo(slot, {last_time, UINT32_MAX, lp.id(), 0, 0, 0});
    undone_ = {};
  }
}

gvt::Point first_pending(Population& population) {
  const Event& first = population.queue.top();
  if (!population.notices_come_before(first)) return {first.key.time, first.key.depth, first.key.target};
  if (population.wakes.time() == forever) return {};
  return {population.wakes.time(), 0, population.placement.lp_in(population.wakes.slot())};
}

}  // namespace simwarp::detail
