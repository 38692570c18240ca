// Steps that crash, loop or take too much memory. One that may yet be undone is put off until it is certain.
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

#include <cmath>

namespace simwarp::detail {

Stamp Speculator::running_stamp() const {
  return burst_.message != nullptr ? burst_.message->key.stamp() : Stamp{population_.wakes.time(), 0};
}

std::uint32_t Speculator::running_slot() const {
  return burst_.message != nullptr ? population_.placement.slot_of(burst_.message->key.target)
                                   : population_.wakes.slot();
}

bool Speculator::running_step_is_certain() const {
  const Stamp stamp = running_stamp();
  if (stamp < certain_ || (burst_.message == nullptr && stamp.time <= gvt_.time)) return true;
  return !(burst_.logs && history_.has_snapshot(running_slot())) && !has_guessed_ && !has_sheltered_;
}

bool Speculator::must_abandon(Mishap why, std::size_t bytes) const {
  // What is coasted through has run to its end once.
  if (pulse_.activity.load(std::memory_order_relaxed) != Activity::stepping) return false;
  if (why == Mishap::stop) return true;
  if (why == Mishap::memory && population_.bytes() + bytes > budget.limit() + budget.leeway()) return true;
  if (running_step_is_certain()) return false;
  if (burst_.logs && history_.has_snapshot(running_slot())) return true;
  // Without a snapshot the whole run must go back, which a step that is merely slow or large is not worth.
  constexpr double endless_seconds = 3;
  return why == Mishap::fault || (why == Mishap::overdue && pulse_.step_seconds > endless_seconds);
}

void Speculator::recover(StepGuard::Abandoned step) {
  ++pulse_.steps_abandoned;
  if (step.why == Mishap::stop || running_step_is_certain()) population_.give_up(step, budget.limit());
  const Stamp stamp = running_stamp();
  const std::uint32_t slot = running_slot();
  seen_.suspect_step = std::min(seen_.suspect_step, stamp);
  ++profile_.events_rolled_back;

  Key key{std::nextafter(stamp.time, -forever), UINT32_MAX, population_.placement.lp_in(slot), 0, 0, 0};
  if (burst_.message != nullptr) {
    const Event message = *burst_.message;
    key = message.key;
    receive(message);
  }
  if (burst_.logs && history_.has_snapshot(slot)) {
    roll_back(slot, key);
  } else {
    cannot_undo_ = true;
  }
  if (!cannot_undo_) return;
  has_lost_lp_ = true;
  population_.forsake(step.lp);
}

}  // namespace simwarp::detail
