// The path of a part from one machine to the next, in order. Nearly all of a run's time is spent here, so
// these members of Cell, Buffer and Machine are inline.
#pragma once

#include <algorithm>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/buffer.hpp"
#include "models/line/floor/cell.hpp"
#include "models/line/floor/machine.hpp"

namespace simwarp::line {

// Downstream: a finished part looks for a place or a machine.

inline bool Cell::offer(Part part) {
  if (buffer_ != nullptr) [[likely]] {
    buffer_->put(part);
  } else {
    offer_elsewhere(part);
  }
  return --room_ >= 0;
}

inline void Cell::block(Machine& machine) {
  machine.enter(State::blocked);
  blocked_.push(machine);
}

inline void Cell::unload(Machine& machine, Part part) {
  offer(part) ? section.agenda.set_free(machine) : block(machine);
}

inline void Buffer::put(Part part) {
  if (!special_ && wanted_ > 0) {
    tell_supplier();
    hand_over(part);
    return;
  }
  account();
  parts_.push(part);
  if (special_) [[unlikely]] {
    note_new_part();
  } else {
    ++ready_;
  }
}

inline void Buffer::hand_over(Part part) {
  --wanted_;
  plain_taker_->load(part);
}

inline void Cell::load(Part part) { starved_.pop().load(part); }

inline void Machine::load(Part part) {
  if (routine_) [[unlikely]]
    return load_routine(part);
  part_ = part;
  work_ = cell_.draw_cycle();
  enter(State::busy);
  if (work_ < life) [[likely]] {
    life -= work_;
    start(Job::plain);
  } else {
    start(Job::drawn);
  }
}

// Upstream: a free machine looks for parts, and so makes room.

inline void Machine::collect() {
  // While a part is ready, no other machine of the station can be waiting for it.
  if (Buffer* input = cell_.plain_input; input != nullptr && input->has_ready_part()) {
    load(input->take());
  } else {
    cell_.ask_for_parts(*this);
  }
}

inline void Cell::ask_for_parts(Machine& machine) {
  if (plain_input == nullptr) [[unlikely]]
    return ask_intake(machine);
  machine.enter(State::starved);
  starved_.push(machine);
  plain_input->want();
}

inline void Buffer::want() {
  ++wanted_;
  if (has_ready_part()) hand_over(take());
}

inline Part Buffer::take() {
  account();
  --ready_;
  const Part part = parts_.pop();
  if (special_) [[unlikely]] {
    note_take();
  } else {
    tell_supplier();
  }
  return part;
}

inline void Buffer::tell_supplier() {
  if (places_ == unlimited) return;
  if (supplier_ != nullptr) [[likely]] {
    supplier_->part_taken();
  } else {
    section_.post(section_.layout.cells[position_], Note::Kind::taken);
  }
}

inline void Cell::part_taken() {
  if (room_++ >= 0) return;
  if (blocked_.empty()) [[unlikely]]
    return tell_paced_line();
  section.agenda.set_free(blocked_.pop());
}

// The accounts.

inline void Machine::enter(State state) {
  account();
  state_ = state;
  entered_state_ = time();
}

inline void Machine::account() {
  const State state = down_ ? State::down : state_;
  if (cell_.is_detailed) [[unlikely]] {
    account_in_detail(state);
  } else {
    const Micros warmup = cell_.section.warmup;
    cell_.time_in(state) += std::max(time(), warmup) - std::max(accounted_to_, warmup);
  }
  accounted_to_ = time();
}

inline void Buffer::account() {
  const Micros until = std::max(time(), accounted_to_);
  const std::uint32_t level = until > accounted_to_ ? std::min(parts_.size(), places_) : 0;
  area_ += level * (until - accounted_to_);
  peak_ = std::max(peak_, level);
  accounted_to_ = until;
}

}  // namespace simwarp::line
