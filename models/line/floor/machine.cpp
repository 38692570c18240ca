#include "models/line/floor/machine.hpp"

#include "models/line/floor/breakdown.hpp"
#include "models/line/floor/handover.hpp"

namespace simwarp::line {

Machine::Machine(Cell& cell, std::uint32_t slot) : cell_(cell), slot_(slot) {
  if (cell.extras) cell.extras->first_machine = std::min(cell.extras->first_machine, slot);
  if (cell.station().mtbf) life_ = cell.wear.draw_life(cell.station());
  if (cell.fails_on_calendar) cell.section.lend_breakdown().follow(*this, life_);
}

std::string Machine::name() const { return std::string(cell_.name()); }

void Machine::connect() { surroundings_ = cell_.surroundings(*this); }

void Machine::prefetch() const noexcept {
  constexpr std::size_t buffer_with_parts = sizeof(Buffer) + 128;
  const auto* const here = reinterpret_cast<const std::byte*>(this);
  prefetch_bytes(&cell_, sizeof(Cell) - sizeof(Wear));
  prefetch_bytes(here + surroundings_.output, buffer_with_parts);
  prefetch_bytes(here + surroundings_.input, buffer_with_parts);
  prefetch_bytes(here + surroundings_.room_upstream, 1);
}

Switch Machine::turn() {
  if (job_ == Job::failing) [[unlikely]] {
    cell_.section.lend_breakdown().repair(*this);
    job_ = work_ > 0 ? Job::drawn : Job::plain;
  }
  if (job_ == Job::plain) [[likely]] {
    job_ = Job::nothing;
    cell_.count_operation();
    cell_.unload(*this, part_);
  } else if (job_ != Job::nothing) {
    return job_ == Job::drawn ? work_to_failure() : perform(operate());
  }
  cell_.section.settle();  // which may load this machine again
  return job_ == Job::nothing ? passivate() : hold(until_next_turn());
}

Switch Machine::work_to_failure() {
  awaits_repair_ = down_;
  if (down_) return passivate();
  job_ = work_ < life_ ? Job::plain : Job::failing;
  const Micros stretch = std::min(work_, life_);
  work_ -= stretch;
  life_ -= stretch;
  return hold(stretch);
}

Task Machine::operate() {
  if (job_ == Job::fresh && !cell_.stock_needs().empty()) co_await draw_stock(cell_.stock_needs(), 1);
  if (cell_.node().workers != none) co_await get_workers(cell_.node().workers);
  if (take_setup()) co_await work(State::setup, cell_.extras->setup.draw());
  bool again = false;
  do {
    co_await work(State::busy, cell_.draw_cycle(part_));
    cell_.count_operation();
    again = cell_.draw_rework(cell_.station().details->rework);
  } while (again && cell_.node().rework_at == none);
  release_workers();
  dispose(again);
}

Task Machine::draw_stock(std::span<const Flow::StockNeed> needs, std::uint32_t parts) {
  for (const Flow::StockNeed need : needs) {
    const std::int64_t items = std::int64_t{need.count} * parts;
    if (items > limits::count) throw InputError(name() + ": a batch draws more stock items than the limit");
    claim(cell_.section.layout.stocks[need.stock], Note::Kind::draw, static_cast<std::uint32_t>(items));
  }
  return await_claims();
}

Task Machine::await_claims() {
  cell_.section.settle();
  while (open_claims_ > 0) co_await passivate();
}

// Workers are called only to a machine that can run. If it no longer can when they come, they go on to the
// next.
Task Machine::get_workers(std::uint32_t team) {
  if (!workers_) workers_ = std::make_unique<CrewCall>(cell_.section, *this, rank_of_call(cell_.position));
  team_ = team;
  enter(State::no_worker);
  for (;;) {
    const Micros time_off = cell_.shift() != nullptr ? cell_.shift()->next_on(time()) - time() : 0;
    if (down_ || time_off > 0) {
      workers_->dismiss();
      cell_.section.settle();
      awaits_repair_ = down_;
      if (down_) {
        co_await passivate();
      } else {
        co_await hold(time_off);
      }
    } else if (!workers_->is_here()) {
      enter(State::no_worker);
      co_await workers_->summon(team);
    } else {
      co_return;
    }
  }
}

bool Machine::is_attended() const {
  return workers_->is_here() && (cell_.shift() == nullptr || cell_.shift()->next_on(time()) == time());
}

/// Workers stay through a failure, but not beyond their machine's shift.
Task Machine::await_repair() {
  if (workers_) workers_->set_down(true);
  while (down_) {
    awaits_repair_ = true;
    const bool keeps_workers = team_ != none && (workers_->is_here() || workers_->is_awaited());
    const Micros leave =
        keeps_workers && cell_.shift() != nullptr ? cell_.shift()->next_break(time()) : never;
    if (leave == never) {
      co_await passivate();
    } else if (leave > time()) {
      co_await hold(leave - time());
    } else {
      workers_->dismiss();
      cell_.section.settle();
    }
  }
  if (workers_) workers_->set_down(false);
}

/// Does `span` of work, with pauses for failures, for time off shift, and for workers who have gone.
Task Machine::work(State state, Micros span) {
  const Shift* shift = cell_.shift();
  const bool ages = cell_.ages && state == State::busy;
  enter(state);
  for (;;) {
    if (down_) co_await await_repair();
    const Micros begun = time();
    const Micros stretch = ages ? std::min(span, life_) : span;
    const Micros end = shift != nullptr ? shift->finish(begun, stretch) : begun + stretch;
    // At a failure on the calendar clock, the Breakdown's notice is older, and so runs first.
    const Micros until = cell_.fails_on_calendar ? std::min(end, life_) : end;
    if (team_ == none) {
      co_await hold(until - begun);
    } else if (end == begun || is_attended()) {
      // Not within the co_await, where GCC 12 evaluates the temporaries of both arms.
      const Micros pause = shift != nullptr ? std::min(until, shift->next_break(begun)) : until;
      co_await workers_->hold_until(pause);
    } else {
      co_await get_workers(team_);
      enter(state);
      continue;
    }
    const Micros done = time() == end      ? stretch
                        : shift != nullptr ? shift->on_before(time()) - shift->on_before(begun)
                                           : time() - begun;
    span -= done;
    if (ages) life_ -= done;
    if (ages && life_ == 0 && time() == end) cell_.section.lend_breakdown().repair(*this);
    if (span == 0 && time() == end) co_return;
  }
}

bool Machine::take_setup() {
  const auto product = static_cast<std::int16_t>(part_.product);
  const std::int16_t last = std::exchange(last_product_, product);
  return cell_.extras && cell_.station().details->setup && last >= 0 && last != product;
}

void Machine::release_workers() {
  if (std::exchange(team_, none) != none) workers_->dismiss();
}

void Machine::dispose(bool to_rework) {
  Section& section = cell_.section;
  job_ = Job::nothing;
  if (to_rework) {
    // The part goes first: sent back to this very station, it must be ahead of a new one.
    section.send_back(cell_.index, cell_.node().rework_at, part_);
    section.settle();
    section.set_free(*this);
  } else if (cell_.draw_scrap(cell_.station().details->scrap)) {
    section.count_scrapped(part_, section.layout.recipes.yield_from(cell_.index));
    section.set_free(*this);
  } else {
    cell_.unload(*this, part_);
  }
}

void Machine::claim(Address from, Note::Kind kind, std::uint32_t count) {
  ++open_claims_;
  cell_.section.post(from, kind,
                     demand_of(count, Note::Kind::machine_served, rank_of_call(cell_.position),
                               cell_.section.address_of(slot_)));
}

void Machine::served() {
  require_awaited(open_claims_ > 0);
  if (--open_claims_ == 0) schedule(this);
}

void Machine::tell_kit(bool is_unfit) {
  if (is_unfit == is_unfit_ || !cell_.extras || !cell_.extras->passes_over_down_machines) return;
  is_unfit_ = is_unfit;
  cell_.section.post(cell_.section.layout.kits[cell_.index],
                     is_unfit ? Note::Kind::machine_down : Note::Kind::machine_up);
}

void Machine::load_rework(Part part) {
  tell_kit(false);
  part_ = part;
  start(Job::rework);
}

void Machine::go_down() {
  account();
  down_ = true;
  if (job_ == Job::nothing && state_ == State::starved) tell_kit(true);
}

void Machine::come_up(Micros life) {
  account();
  down_ = false;
  tell_kit(false);
  life_ = life;
  if (awaits_repair_) reschedule(*this);
  awaits_repair_ = false;
}

void Machine::set_in_service(bool in_service) {
  account();
  in_service_ = in_service;
}

void Machine::account_in_detail(State state) {
  const Section& section = cell_.section;
  const Shift* shift = cell_.shift();
  if (in_service_ && !down_) state = State::service;
  const auto measured = [&](Micros moment) {
    moment = std::max(moment, section.warmup);
    return shift != nullptr ? shift->on_before(moment) : moment;
  };
  cell_.time_in(state) += measured(time()) - measured(accounted_to_);
  if (!cell_.in_gantt) return;

  const Micros end = std::min(time(), section.observation.gantt_to);
  for (Micros from = std::max(accounted_to_, section.observation.gantt_from); from < end;) {
    const bool off = shift != nullptr && shift->next_on(from) > from;
    const Micros to =
        shift == nullptr ? end : std::min(end, off ? shift->next_on(from) : shift->next_off(from));
    record(StateInterval{cell_.position, slot_ - cell_.extras->first_machine, off ? State::off_shift : state,
                         from / second, to / second});
    from = to;
  }
}

std::uint64_t Machine::report(Standing& standing) {
  account();
  const bool has_part = job_ != Job::nothing;  // a finished one already counts in its buffer
  standing.working = standing.working || has_part;
  standing.holds_products = standing.holds_products || (has_part && part_.is_product);
  if (!has_part) {
    (state_ == State::blocked ? standing.blocked : standing.collecting) = true;
    standing.last_wait = std::max(standing.last_wait, entered_state_);
  } else {
    record_carriers(part_, cell_.position);
  }
  return has_part ? 1 : 0;
}

}  // namespace simwarp::line
