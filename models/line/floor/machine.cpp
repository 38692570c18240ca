#include "models/line/floor/machine.hpp"

#include "models/line/floor/breakdown.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

Machine::Machine(Cell& cell, const Station& station, std::uint32_t its_number)
    : cell_(cell), number(its_number) {
  if (station.mtbf) life = cell.wear.draw_life();
  if (cell.fails_on_calendar) cell.section.lend_breakdown().follow(*this, life);
  if (!cell.is_plain) routine_ = std::make_unique<Routine>(*this, station);
  if (routine_) ahead_ = {};
  if (cell.intake() != nullptr) cell.intake()->add_machine(*this);
}

Machine::~Machine() = default;

std::string Machine::name() const { return std::string(cell_.name()); }

void Machine::connect() { surroundings_ = cell_.surroundings(*this); }

void Machine::prefetch() const noexcept {
  constexpr std::size_t buffer_with_parts = sizeof(Buffer) + 128;
  const auto* const here = reinterpret_cast<const std::byte*>(this);
  if (routine_) {
    prefetch_bytes(routine_.get(), sizeof(Routine));
    prefetch_bytes(&cell_, ahead_.recipe != nullptr ? bytes_of_routed_station - 2 * sizeof(Routine)
                                                    : sizeof(Cell) + sizeof(Tooling));
    if (ahead_.recipe != nullptr) prefetch_bytes(ahead_.recipe, sizeof(Recipe) + 64);  // and the next
    if (ahead_.next != nullptr) prefetch_bytes(ahead_.next, bytes_of_routed_station);
    return;
  }
  prefetch_bytes(&cell_, sizeof(Cell) - sizeof(Wear));
  prefetch_bytes(here + surroundings_.output, buffer_with_parts);
  prefetch_bytes(here + surroundings_.input, buffer_with_parts);
  prefetch_bytes(here + surroundings_.room_upstream, 1);
}

Switch Machine::turn() {
  Agenda& agenda = cell_.section.agenda;
  if (job_ == Job::failing) [[unlikely]] {
    cell_.section.lend_breakdown().repair(*this);
    job_ = work_ > 0 ? Job::drawn : Job::plain;
  }
  if (job_ == Job::plain && !routine_) [[likely]] {
    job_ = Job::nothing;
    cell_.count_operation();
    if (cell_.is_detailed) [[unlikely]]
      log_operation();
    agenda.settle_after([this] { cell_.unload(*this, part_); });  // which may load this machine again
  } else if (job_ == Job::drawn) {
    return work_to_failure();
  } else if (job_ == Job::routine) {
    if (cell_.is_detailed) [[unlikely]]
      close_wait_for_parts();
    job_ = Job::running;
    return perform(routine_->run());
  } else {
    const Job done = std::exchange(job_, Job::nothing);
    agenda.settle_after([&] { done == Job::plain ? routine_->end_cycle() : routine_->hand_on(); });
  }
  const Switch next = job_ == Job::nothing || job_ == Job::calling ? passivate() : hold(until_next_turn());
  agenda.end_turn();
  return next;
}

void Machine::work_for(Micros span) {
  if (cell_.ages) life -= span;
  work_ = span;
  enter(State::busy);
  start(Job::plain);
}

void Machine::load_routine(Part part) {
  const Waiting loaded{part, time()};
  routine_->note_part_gone();
  enter(State::starved);
  routine_->begin({&loaded, 1}, cell_.tooling->recipe.get(), false);
}

// It waits behind the other machines that finish in this instant. So the parts of several take turns in the
// same way, however soon the news of a free place has come.
void Machine::hand_on_next() {
  enter(State::blocked);
  start(Job::running);
}

Switch Machine::work_to_failure() {
  if (down_) return await_repair();
  job_ = work_ < life ? Job::plain : Job::failing;
  const Micros stretch = std::min(work_, life);
  work_ -= stretch;
  life -= stretch;
  return hold(stretch);
}

Switch Machine::await_repair() {
  awaits_repair_ = true;
  return passivate();
}

void Machine::go_down() {
  account();
  down_ = true;
}

void Machine::come_up(Micros next_life) {
  account();
  down_ = false;
  life = next_life;
  if (awaits_repair_) reschedule(*this);
  awaits_repair_ = false;
  if (routine_) routine_->look_for_service();
  if (cell_.intake() != nullptr) cell_.intake()->note_fit(*this);
}

void Machine::set_in_service(bool in_service) {
  account();
  in_service_ = in_service;
}

void Machine::chart_so_far() {
  if (cell_.is_detailed) account();
}

// The routine's claims come next, and the time before them must not be charted as a wait for what they ask.
void Machine::close_wait_for_parts() {
  const Job job = std::exchange(job_, Job::nothing);
  account();
  job_ = job;
}

void Machine::account_in_detail(State state) {
  const Shift* shift = cell_.shift();
  if (in_service_ && !down_) state = State::service;
  const auto measured = [&](Micros moment) {
    moment = std::max(moment, cell_.section.warmup);
    return shift != nullptr ? shift->on_before(moment) : moment;
  };
  cell_.time_in(state) += measured(time()) - measured(accounted_to_);
  if (cell_.section.observation.charts(cell_.position)) chart(state);
}

void Machine::chart(State state) const {
  const Section& section = cell_.section;
  const Micros first = section.observation.gantt_from;
  const Micros last = section.observation.gantt_to;
  if (time() <= first) return;
  StateInterval interval{cell_.position, number};
  const Part* part = routine_                                ? routine_->part_in_hand()
                     : has_job() || state_ == State::blocked ? &part_
                                                             : nullptr;
  if (part != nullptr) interval.part = name_of(section.layout, *part);
  if (routine_) interval.awaited = routine_->awaited();
  const Shift* shift = cell_.shift();
  for (Micros from = accounted_to_, to = 0; from < std::min(time(), last); from = to) {
    const bool off = shift != nullptr && shift->next_on(from) > from;
    to = shift == nullptr ? time() : std::min(time(), off ? shift->next_on(from) : shift->next_off(from));
    if (to <= first) continue;
    interval.state = off ? State::off_shift : state;
    interval.start = std::max(from, first) / second;
    interval.end = std::min(to, last) / second;
    interval.whole_start = from / second;
    interval.whole_end = to / second;
    record(interval);
  }
}

void Machine::log_operation() const {
  if (cell_.section.observation.has_operations)
    record(OperationDone{part_, cell_.position, number, none, entered_state_, time()});
}

std::uint64_t Machine::report(Standing& standing) {
  account();
  standing.last_wait = std::max(standing.last_wait, entered_state_);
  if (routine_) {
    standing.collecting =
        standing.collecting || (cell_.intake() == nullptr && !has_job() && state_ == State::starved);
    return routine_->report(standing);
  }
  if (!has_job()) {  // a finished part already counts in its buffer
    if (state_ == State::blocked) standing.blocked = true;
    if (state_ == State::starved && cell_.intake() == nullptr) standing.collecting = true;
    return 0;
  }
  standing.working = true;
  standing.note(part_, cell_.position);
  return 1;
}

}  // namespace simwarp::line
