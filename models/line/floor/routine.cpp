#include "models/line/floor/routine.hpp"

#include <algorithm>
#include <bit>

#include "models/line/floor/breakdown.hpp"
#include "models/line/floor/calls.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/layout/route_links.hpp"

namespace simwarp::line {
namespace {

template <class Test>
bool any_recipe_at(const Cell& cell, Test test) {
  const Layout& layout = cell.section.layout;
  if (cell.tooling->recipe) return test(*cell.tooling->recipe);
  return std::ranges::any_of(layout.flow.steps_at(cell.position),
                             [&](std::uint32_t step) { return test(layout.recipes.of_step(step)); });
}

/// Whether it could matter which of two machines hears first that its call is granted. The news may come by
/// different ways, and a machine with several parts could hand on all of them before the other has heard.
bool order_of_grants_matters(const Cell& cell) {
  const Recipe* first = nullptr;
  return any_recipe_at(cell, [&](const Recipe& recipe) {
    if (first == nullptr) first = &recipe;
    return recipe.batch.most > 1 || recipe.makes > 1 || recipe.workers != first->workers ||
           (recipe.step != none && !recipe.stock_needs.empty());
  });
}

/// Some operations of a station take the short cut and some do not. The order of its machines must not depend
/// on that: they must never finish together, nor get their workers together in different ways.
bool allows_short_cuts(const Cell& cell, const Station& station) {
  const auto has_ties = [](const ProductCycle& own) { return can_repeat(own.cycle.law()); };
  const bool has_tying_cycle =
      can_repeat(station.cycle.law()) || std::ranges::any_of(station.details->product_cycles, has_ties);
  const bool may_pause = cell.tooling->shift != nullptr || cell.fails_on_calendar;
  const std::uint32_t pace = cell.section.layout.flow.node(cell.position).pace;
  if (pace != none && cell.section.layout.plant.paces[pace].has_helpers) return false;
  return cell.tooling->carriers_taken == 0 && !any_recipe_at(cell, [&](const Recipe& recipe) {
           const bool may_tie = (recipe.cycle != nullptr ? can_repeat(recipe.cycle) : has_tying_cycle) ||
                                (recipe.workers != none && may_pause);
           return (station.machines > 1 && may_tie) || !recipe.stock_needs.empty() ||
                  recipe.attend != nullptr || (recipe.setup != nullptr && !always_takes_time(recipe.setup)) ||
                  (recipe.workers != none && cell.section.layout.flow.teams().may_go_home(recipe.workers));
         });
}

}  // namespace

Routine::Routine(Machine& machine, const Station& station)
    : machine_(machine), cell_(machine.cell()), tooling_(*cell_.tooling), workers_(cell_.section, machine) {
  workers_.call_from(cell_.position, false);
  if (!station.details->services.empty()) upkeep_ = std::make_unique<Upkeep>(machine, station);
  if (tooling_.carriers_taken != 0 || !cell_.section.layout.flow.stock_needs(cell_.position).empty())
    claims_ = std::make_unique<Claims>(cell_.section, cell_.position);
  if (machine.number == 0) {
    tooling_.is_answered_in_turn = station.machines > 1 && order_of_grants_matters(cell_);
    tooling_.has_short_cuts = allows_short_cuts(cell_, station);
  }
  if (!tooling_.is_answered_in_turn) return;
  workers_.answered_in_turn_at = cell_.position;
  if (claims_) claims_->answered_in_turn_at = cell_.position;
}

void Routine::begin(std::span<const Waiting> parts, const Recipe* recipe, bool is_rework) {
  for (const Waiting& each : parts) load_.push_back(each);
  recipe_ = recipe;
  is_rework_ = is_rework;
  is_set_up_ = false;
  loaded_at_ = time();
  job_ = ++tooling_.jobs;
  workers_.call_for_job(job_);
  if (recipe != nullptr && recipe->step != none)
    machine_.expect({recipe, tooling_.steps[recipe->place].next});
  if (!can_cut_short()) return machine_.start_routine();
  is_operating_ = true;
  if (recipe->workers == none) return start_cycle();
  call_workers();
  machine_.await_workers();
  workers_.call(recipe->workers, CrewCall::Caller::cuts_short);
}

bool Routine::can_cut_short() const {
  return tooling_.has_short_cuts && recipe_ != nullptr && !(upkeep_ && upkeep_->holds_up()) &&
         is_up_and_on_shift() && !must_set_up();
}

bool Routine::must_set_up() const {
  return recipe_->has_extras && (recipe_->setup != nullptr || recipe_->matrix != none) &&
         must_change_over(*recipe_, load_.front().part);
}

void Routine::note_setup() {
  if (const std::uint32_t state = recipe_->setup_for(load_.front().part.product); state != none)
    set_up_for_ = state;
  is_set_up_ = true;
}

void Routine::start_cycle() {
  if (!is_up_and_on_shift()) {
    workers_.dismiss(false);
    return machine_.start_routine();
  }
  note_setup();
  began_at_ = time();
  const Micros cycle = draw_cycle();
  const bool is_disturbed =
      (cell_.fails_on_calendar ? time() + cycle : cycle) >= machine_.life ||
      (tooling_.shift != nullptr && time() + cycle > tooling_.shift->next_break(time()));
  if (!is_disturbed) return machine_.work_for(cycle);
  cycle_ = cycle;
  machine_.start_routine();
}

void Routine::end_cycle() {
  sort_out();
  if (!load_.empty()) return machine_.start_routine();
  conclude();
  hand_on();
}

void Routine::conclude() {
  release_workers();
  is_operating_ = false;
  look_for_service();
}

Task Routine::run() {
  if (claims_) {
    claim_stock();
    co_await claims_->all_granted();
    if (tooling_.line != nullptr && time() > loaded_at_)
      tooling_.line->note_wait(cell_, claims_->last_awaited(), time() - loaded_at_);
    if (tooling_.carriers_taken != 0) co_await take_carriers();
  }
  if (recipe_ == nullptr) co_return;
  if (upkeep_ && !is_operating_ && upkeep_->holds_up()) co_await upkeep_->is_over();

  is_operating_ = true;
  bool changes_over = !is_set_up_ && must_set_up();
  do {
    const Micros attended = draw_attended();
    if (recipe_->workers != none && (changes_over || attended > 0) && !workers_.is_here()) {
      call_workers();
      while (!can_begin_work()) co_await wait_for_workers();
    }
    if (std::exchange(changes_over, false)) co_await work(State::setup, draw_setup());
    if (!is_set_up_) note_setup();
    began_at_ = time();
    const Micros cycle = cycle_ != never ? std::exchange(cycle_, never) : draw_cycle();
    if (attended > 0) co_await work(State::busy, std::min(attended, cycle));
    if (attended < cycle || attended == 0) {
      release_workers();
      co_await work(State::busy, cycle - attended);
    }
    sort_out();
  } while (!load_.empty());
  conclude();
}

void Routine::hand_on() {
  if (!load_.empty()) {
    tooling_.line != nullptr ? tooling_.line->finish(cell_, load_.front(), Outcome::good)
                             : tooling_.outlet.add(departure_, load_.front().part, nullptr);
    load_.clear();
  }
  if (departure_.is_empty() || tooling_.outlet.send_next(departure_, &machine_))
    cell_.section.agenda.set_free(machine_);
}

bool Routine::note_part_gone() { return tooling_.outlet.note_gone(departure_); }

void Routine::claim_stock() {
  if (recipe_ == nullptr || is_rework_) return;
  for (const Flow::StockNeed need : recipe_->stock_needs) {
    const std::int64_t items = std::int64_t{need.count} * std::ssize(load_);
    if (items > limits::count)
      throw InputError(machine_.name() + ": a batch draws more stock items than the limit");
    claims_->make(cell_.section.layout.stock_provider(need.stock), static_cast<std::uint32_t>(items), job_);
  }
}

Task Routine::take_carriers() {
  for (std::uint64_t left = tooling_.carriers_taken; left != 0; left &= left - 1) {
    const auto carrier = static_cast<std::uint32_t>(std::countr_zero(left));
    const auto lacks = [carrier](const Waiting& each) { return !each.part.is_on(carrier); };
    const auto count = static_cast<std::uint32_t>(std::ranges::count_if(load_, lacks));
    if (count == 0) continue;
    machine_.chart_so_far();
    claims_->make(cell_.section.layout.carrier_provider(carrier), count, job_);
    co_await claims_->all_granted();
    for (Waiting& each : load_) {
      if (!lacks(each)) continue;
      if (!each.part.can_take_carrier())
        throw InputError(
            machine_.name() +
            ": a part would be on three carriers at once; the limit is two, so free one earlier");
      each.part.put_on(carrier);
      if (tooling_.line != nullptr) tooling_.line->put_on_carrier(each, carrier);
    }
  }
}

void Routine::call_workers() {
  needs_workers_ = true;
  machine_.enter(State::no_worker);
}

bool Routine::is_helped() const { return tooling_.line != nullptr && tooling_.line->helps(cell_); }

bool Routine::is_up_and_on_shift() const {
  return !machine_.is_down() && (tooling_.shift == nullptr || tooling_.shift->next_on(time()) == time());
}

// Workers are called only to a machine that can run. If it no longer can when they come, they go on to the
// next.
Switch Routine::wait_for_workers() {
  const Micros time_off = tooling_.shift != nullptr ? tooling_.shift->next_on(time()) - time() : 0;
  if (!machine_.is_down() && time_off == 0) return workers_.summon(recipe_->workers);
  workers_.dismiss(false);
  return machine_.is_down() ? machine_.await_repair() : hold(time_off);
}

void Routine::release_workers() {
  if (std::exchange(needs_workers_, false)) workers_.dismiss(true);
}

/// Workers stay through a failure, but not beyond their machine's shift.
Task Routine::await_repair() {
  workers_.set_caller(CrewCall::Caller::is_down);
  while (machine_.is_down()) {
    machine_.wake_when_repaired();
    const Micros leave =
        workers_.is_called() && tooling_.shift != nullptr ? tooling_.shift->next_break(time()) : never;
    if (leave == never) {
      co_await passivate();
    } else if (leave > time()) {
      co_await hold(leave - time());
    } else {
      workers_.dismiss(false);
    }
  }
  workers_.set_caller(CrewCall::Caller::elsewhere);
}

/// Does `span` of work, with pauses for failures, for time off shift, and for workers who have gone.
Task Routine::work(State state, Micros span) {
  const Shift* shift = tooling_.shift;
  const bool ages = cell_.ages && state == State::busy;
  machine_.enter(state);
  for (;;) {
    if (machine_.is_down()) co_await await_repair();
    if (is_helped() && is_up_and_on_shift()) {
      left_to_helper_ += span;
      co_return;
    }
    const Micros begun = time();
    const Micros stretch = ages ? std::min(span, machine_.life) : span;
    const Micros end = shift != nullptr ? shift->finish(begun, stretch) : begun + stretch;
    if (needs_workers_ && end > begun && !can_begin_work()) {
      call_workers();
      while (!can_begin_work()) co_await wait_for_workers();
      machine_.enter(state);
      continue;
    }
    // At a failure on the calendar clock, the Breakdown's notice is older, and so runs first.
    Micros pause = cell_.fails_on_calendar ? std::min(end, machine_.life) : end;
    if (needs_workers_ && shift != nullptr) pause = std::min(pause, shift->next_break(begun));
    workers_.set_caller(CrewCall::Caller::works);
    if (end > begun) co_await hold(pause - begun);
    workers_.set_caller(CrewCall::Caller::elsewhere);
    span -= account_for_work(begun, stretch, end, ages);
    if (span == 0 && time() == end) co_return;
  }
}

Micros Routine::account_for_work(Micros begun, Micros stretch, Micros end, bool ages) {
  const Shift* shift = tooling_.shift;
  const Micros done = time() == end      ? stretch
                      : shift != nullptr ? shift->on_before(time()) - shift->on_before(begun)
                                         : time() - begun;
  if (ages) machine_.life -= done;
  if (ages && machine_.life == 0 && time() == end) cell_.section.lend_breakdown().repair(machine_);
  return done;
}

bool Routine::must_change_over(const Recipe& next, Part part) const {
  const std::uint32_t state = next.setup_for(part.product);
  if (state == none || set_up_for_ == none || state == set_up_for_) return false;
  return next.matrix == none ||
         cell_.section.layout.recipes.changeovers().time(next.matrix, set_up_for_, state).mean() > 0;
}

Micros Routine::draw_setup() {
  if (recipe_->matrix == none) return tooling_.setup.draw(recipe_->setup);
  const Changeovers& changeovers = cell_.section.layout.recipes.changeovers();
  return tooling_.setup.draw(
      changeovers.time(recipe_->matrix, set_up_for_, recipe_->setup_for(load_.front().part.product)).law());
}

Micros Routine::draw_attended() {
  return recipe_->has_extras && recipe_->attend != nullptr && recipe_->workers != none
             ? tooling_.attend.draw(recipe_->attend)
             : never;
}

// A batch of several products takes as long as its slowest.
Micros Routine::draw_cycle() {
  if (recipe_->cycle != nullptr) return tooling_.steps[recipe_->place].cycle.draw();
  if (tooling_.product_cycles.empty()) return cell_.draw_cycle();
  const auto mean = [&](const Waiting& each) {
    return recipe_->mean_cycle[recipe_->place_of_times(each.part.product)];
  };
  std::optional<Variates>& own =
      tooling_.product_cycles[std::ranges::max_element(load_, {}, mean)->part.product];
  return own ? own->draw() : cell_.draw_cycle();
}

bool Routine::draw(Random& random, double share, std::uint64_t& count) const {
  if (share == 0 || !random.draw(share)) return false;
  if (time() > cell_.section.warmup) ++count;
  return true;
}

/// Leaves in the load only those that are done again at once.
void Routine::sort_out() {
  const Recipe& recipe = *recipe_;
  Section& section = cell_.section;
  cell_.count_operation();
  if (load_.size() > 1 && time() > section.warmup) tooling_.batched += load_.size() - 1;
  if (upkeep_) upkeep_->count(static_cast<std::uint32_t>(load_.size()));
  std::size_t kept = 0;
  for (Waiting each : load_) {
    if (cell_.is_detailed && section.observation.has_operations)
      record(OperationDone{each.part, cell_.position, machine_.number, recipe.step, began_at_, time()});
    Outcome outcome = Outcome::good;
    if (recipe.has_extras && draw(tooling_.rework, recipe.rework, tooling_.reworked)) {
      if (recipe.rework_step == none && recipe.rework_at == none) {
        load_[kept++] = each;
        continue;
      }
      outcome = Outcome::sent_back;
    } else if (recipe.has_extras && draw(tooling_.scrap, recipe.scrap, tooling_.scrapped)) {
      outcome = Outcome::scrapped;
    }
    account_for(each);
    --tooling_.load;
    if (tooling_.line != nullptr) {
      tooling_.line->finish(cell_, each, outcome, recipe_, std::exchange(left_to_helper_, 0));
    } else if (outcome != Outcome::good) {
      tooling_.outlet.reject(each.part, recipe, outcome);
    } else {
      if (tooling_.is_caller) call_parts(section, recipe, each.part);
      if (recipe.makes > 1) section.census.count_copies(each.part, recipe.makes - 1);
      tooling_.outlet.add(departure_, each.part, recipe_);
    }
  }
  while (load_.size() > kept) load_.pop_back();
}

void Routine::account_for(const Waiting& each) {
  if (recipe_->step == none || time() <= cell_.section.warmup) return;
  StepRecord& account = tooling_.steps[recipe_->place].account;
  ++account.parts;
  account.waiting += loaded_at_ - each.since;
  account.staying += time() - each.since;
}

const Part* Routine::part_in_hand() const {
  if (!load_.empty()) return &load_.front().part;
  return departure_.parts.empty() ? nullptr : &departure_.parts.back();
}

Awaited Routine::awaited() const {
  if (machine_.state() == State::blocked && departure_.blocked_by != none)
    return {Awaited::Kind::station, departure_.blocked_by};
  return claims_ && machine_.state() == State::starved && machine_.has_job() ? claims_->last_awaited()
                                                                             : Awaited();
}

std::optional<Wait> Routine::uncertain_wait() const {
  if (claims_ && claims_->awaited_carrier() != none)
    return Wait{cell_.position, Wait::For::carrier, claims_->awaited_carrier()};
  if (claims_ && claims_->awaited_bins() != none)
    return Wait{cell_.position, Wait::For::bin, claims_->awaited_bins()};
  if (!workers_.is_awaited() || workers_.team().crews.size() > 1) return std::nullopt;
  const std::uint32_t crew = workers_.team().crews.front();
  const Layout& layout = cell_.section.layout;
  if (layout.plant.crews[crew].round.empty()) return std::nullopt;
  const std::uint32_t pace = layout.flow.node(cell_.position).pace;
  const bool gets_next_shift =
      layout.flow.teams().goes_by_shift(crew) && layout.walks[crew].round.front() == cell_.position;
  if (gets_next_shift || (pace != none && layout.plant.paces[pace].has_helpers)) return std::nullopt;
  return Wait{cell_.position, Wait::For::round, crew};
}

std::uint64_t Routine::report(Standing& standing) const {
  const std::optional<Wait> wait = uncertain_wait();
  if (wait) record(*wait);
  standing.working = standing.working || (machine_.has_job() && !wait);
  if (tooling_.line != nullptr) return 0;  // its part counts on the line
  for (const Waiting& each : load_) standing.note(each.part, cell_.position);
  return load_.size() + tooling_.outlet.report(departure_, machine_.state() == State::blocked, standing);
}

}  // namespace simwarp::line
