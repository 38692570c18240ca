#include "models/line/floor/intake.hpp"

#include <algorithm>
#include <bit>

#include "models/line/floor/calls.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/pool.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

Intake::Intake(Cell& cell, const Station& station)
    : cell_(cell),
      section_(cell.section),
      free_(station.machines),
      picker_(*this, cell, station),
      match_(station.details->match) {
  const Layout& layout = section_.layout;
  const Flow::Node node = layout.flow.node(cell.position);
  has_choice_ = layout.flow.has_choice(cell.position) || station.machines > 1;
  has_rivals_ = layout.flow.shares_a_supply(cell.position);
  takes_ahead_ = !node.is_picked;
  is_paced_ = node.pace != none;
  is_routed_ = node.is_routed;
  if (node.from_raw) raw_ = std::make_unique<Gate>(section_, cell.position, station.name);
  if (node.from_raw && layout.needs_pallet(cell.position)) address_ = section_.enrol(*this);
  if (const ProductSet skipping = products_skipping(layout.plant, station); skipping.any() && !node.is_routed)
    passing_ = std::make_unique<ProductSet>(skipping);
}

void Intake::connect(SharedBays& bays) {
  const WholeFlow& flow = section_.layout.flow;
  picker_.connect(*this, bays);
  std::uint64_t parts = 0;
  for (const Flow::Need need : flow.needs(cell_.position)) parts += need.count;
  if (parts == (flow.node(cell_.position).from_first_need ? 1 : 0)) return;
  feeders_ = std::make_unique<Feeders>(*this, cell_, bays, match_);
  if (takes_ahead_) feeders_->begin(*cell_.tooling->recipe, nullptr);
}

void Intake::set_free(Machine& machine) {
  // Of those that are freed together, as by an assembly, the one that was blocked first comes first.
  free_.add(machine, machine.state() == State::blocked ? machine.entered_state() : time());
  machine.enter(is_paced_ && cell_.tooling->line->holds_finished_part(cell_) ? State::blocked
                                                                             : State::starved);
  wake();
}

void Intake::note_fit(Machine& machine) {
  free_.bring_back(machine);
  wake();
}

void Intake::arrive(Part part, std::uint32_t holder) {
  section_.census.count_travelling(-1);
  picker_.queue()->put(part, holder);
}

void Intake::arrive_leading(Part part, std::uint32_t holder) {
  arrive(part, holder);
  expects_more_ = expects_more_ || (is_woken_ && !picker_.queue()->overflows());
}

void Intake::add_rework(Part part) {
  reworks_.push({part, time()});
  wake();
}

void Intake::expect(Part part) { picker_.sequencer()->expect(serial_of(section_.layout, part)); }

void Intake::forget(Part part) {
  picker_.sequencer()->forget(serial_of(section_.layout, part));
  wake();
}

void Intake::take_at_move() {
  takes_at_move_ = true;
  wake();
}

void Intake::pass_in(const Waiting& waiting, bool is_rework) {
  passed_in_.push({waiting, is_rework});
  wake();
}

// A paced line has no free machine to speak of, and lets all others go first. Places for restoring the
// sequence are always ready.
Turn Intake::turn() {
  return {picker_.has_inlets() ? 0 : is_paced_ ? never : free_.since(*free_.first()), cell_.position, this};
}

void Intake::wake() {
  if (is_woken_) return;
  if (!has_rivals_ && !takes_at_move_ && !picker_.can_draw_in()) {
    if (free_.first() == nullptr) return;
    const bool may_begin =
        is_paced_ ? !passed_in_.empty()
                  : picker_.has_parts() || raw_ || !reworks_.empty() || (takes_ahead_ && feeders_);
    if (!may_begin && !main_ && filling_ == nullptr) return;
  }
  is_woken_ = true;
  if (!has_choice_) return section_.agenda.add(*this);
  const Turn own = is_paced_ || free_.first() != nullptr ? turn() : Turn{0, cell_.position, this};
  woken_for_ = own.free_since;
  section_.agenda.defer(own);
}

void Intake::serve() {
  is_woken_ = false;
  if (std::exchange(expects_more_, false)) return void(spawn(ring_alarm()));
  if (picker_.has_inlets()) picker_.draw_in(turn());
  bool wants_more = false;
  if (is_paced_) {
    serve_paced();
    wants_more = main_.has_value();
  } else {
    wants_more = serve_machine();
  }
  if (!has_rivals_) return;
  const Turn own = wants_more && (is_paced_ || free_.first() != nullptr) ? turn() : Turn{};
  const Turn* next = own.intake != nullptr ? &own : nullptr;
  picker_.wait_in_turn(main_ ? nullptr : next);
  if (feeders_) feeders_->wait_in_turn(next);
}

bool Intake::serve_machine() {
  if (const Shift* shift = cell_.shift();
      has_rivals_ && shift != nullptr && shift->next_on(time()) > time()) {
    set_alarm(shift->next_on(time()));
    return false;
  }
  Machine* machine = filling_ != nullptr ? filling_ : first_available();
  if (machine == nullptr) return false;
  const bool is_too_early =
      has_rivals_ && !picker_.has_inlets() && filling_ == nullptr && free_.since(*machine) > woken_for_;
  if (is_too_early || load_rework(*machine) || load(machine)) wake();
  return true;
}

bool Intake::may_load(const Machine& machine) const {
  return (machine.routine() != nullptr ? machine.routine()->can_run() : !machine.is_down()) ||
         (free_.machines() == 1 && !(has_rivals_ && machine.is_down()));
}

Machine* Intake::first_available() {
  while (free_.first() != nullptr && !may_load(*free_.first())) free_.set_first_aside();
  return free_.first();
}

const Recipe* Intake::recipe_for(Part part) const {
  if (!is_routed_) return passing_ && (*passing_)[part.product] ? nullptr : cell_.tooling->recipe.get();
  const std::uint32_t step = step_of(section_.layout, part);
  if (step == none) return nullptr;
  const Recipe& recipe = section_.layout.recipes.of_step(step);
  return recipe.station == cell_.position ? &recipe : nullptr;
}

bool Intake::load_rework(Machine& machine) {
  if (reworks_.empty() || filling_ != nullptr) return false;
  const Recipe* recipe = recipe_for(reworks_[0].part);
  do {
    batch_.push_back(reworks_.pop());
  } while (recipe != nullptr && batch_.size() < recipe->batch.most && !reworks_.empty() &&
           recipe_for(reworks_[0].part) == recipe);
  start(machine, recipe, true);
  return true;
}

bool Intake::load(Machine* machine) {
  while (batch_.empty() || (recipe_ != nullptr && batch_.size() < recipe_->batch.most)) {
    const bool has_enough = !batch_.empty() && (batch_.size() >= recipe_->batch.least || time() >= start_by_);
    if (!main_) {
      if (const std::optional<Waiting> taken = take_main(machine, has_enough)) begin(*taken);
    }
    if (!collect_feeders()) {
      if (has_enough) break;
      if (!batch_.empty()) set_alarm(start_by_);
      return false;
    }
    if (batch_.empty()) {
      filling_ = machine;
      recipe_ = recipe_for(main_->part);
      if (recipe_ != nullptr && recipe_->batch.most > 1)
        start_by_ = std::min(start_by_, time() + recipe_->batch_wait);
    }
    batch_.push_back(*main_);
    main_.reset();
  }
  filling_ = nullptr;
  start_by_ = never;
  start(*machine, recipe_, false);
  return true;
}

void Intake::begin(const Waiting& main) {
  main_ = main;
  if (!feeders_ || takes_ahead_) return;
  const Recipe* recipe = recipe_for(main.part);
  if (recipe == nullptr) return;
  Part* own = is_paced_ ? cell_.tooling->line->part_of(main) : &main_->part;
  feeders_->begin(*recipe, &main.part,
                  match_ == Match::part && own != nullptr && begin_matching(section_, *recipe, *own));
}

/// Returns whether the main part is there, and has them all built in.
bool Intake::collect_feeders() {
  if (!feeders_ || (!main_ && !takes_ahead_) || (main_ && recipe_for(main_->part) == nullptr))
    return main_.has_value();
  if (!feeders_->collect() || !main_) return false;
  feeders_->build_in();
  if (takes_ahead_) feeders_->begin(*cell_.tooling->recipe, nullptr);
  return true;
}

void Intake::start(Machine& machine, const Recipe* recipe, bool is_rework) {
  free_.remove(machine);
  if (Routine* routine = machine.routine()) {
    routine->begin({batch_.data(), batch_.size()}, recipe, is_rework);
  } else {
    machine.load(batch_.front().part);
  }
  batch_.clear();
}

std::optional<Waiting> Intake::take_main(Machine*& machine, bool tops_up) {
  const Feeders* needed = tops_up ? feeders_.get() : nullptr;
  if (raw_) {
    if (needed != nullptr && !needed->are_ready(*recipe_, nullptr)) return std::nullopt;
    if (address_.section != none && !take_pallet(!tops_up)) return std::nullopt;
    return Waiting{raw_->admit(), time()};
  }
  const Picker::Choice choice =
      picker_.choose({*machine, free_.since(*machine), batch_.empty() ? nullptr : recipe_, needed});
  if (choice.tap == nullptr) {
    set_alarm(choice.look_again);
    return std::nullopt;
  }
  if (batch_.empty() && picker_.has_batch_steps() && choice.lot->recipe().batch_wait != never)
    start_by_ = std::max(choice.tap->shelf()->oldest_of(*choice.lot), free_.since(*machine)) +
                choice.lot->recipe().batch_wait;
  const Waiting taken = picker_.take(choice);
  if (const Recipe* recipe =
          picker_.prefers_same_product() && batch_.empty() ? recipe_for(taken.part) : nullptr) {
    Machine* suited = free_.first_that([&](const Machine& each) {
      return each.routine()->can_run() && !each.routine()->must_change_over(*recipe, taken.part);
    });
    if (suited != nullptr) machine = suited;
  }
  return taken;
}

// Those that must know at once live with the pallets.
bool Intake::take_pallet(bool may_wait) {
  if (std::exchange(has_pallet_, false)) return true;
  const Layout& layout = section_.layout;
  if ((is_paced_ || !may_wait) &&
      static_cast<Pool*>(section_.provider(layout.pallet_provider()))->try_to_take_one())
    return true;
  if (may_wait && !std::exchange(awaits_pallet_, true))
    section_.post(layout.providers[layout.pallet_provider()], Note::Kind::request,
                  Request(1, cell_.position, address_));
  return false;
}

void Intake::answer(const Note& /*note*/) {
  require_awaited(std::exchange(awaits_pallet_, false));
  if (!is_paced_ && (free_.empty() || main_))
    return section_.census.release_pallets(1);  // as for a rework part
  if (takes_ahead_) {
    begin({raw_->admit(), time()});
  } else {
    has_pallet_ = true;
  }
  wake();
}

void Intake::serve_paced() {
  if (std::exchange(takes_at_move_, false)) put_on_line();
  if (free_.first() == nullptr) return;
  Machine& machine = only_machine();
  while (!main_ && !passed_in_.empty()) {
    const auto [waiting, is_rework] = passed_in_.pop();
    if (cell_.tooling->line->skip_if_gone(cell_, waiting)) continue;
    if (is_rework) {
      batch_.push_back(waiting);
      return start(machine, recipe_for(waiting.part), true);
    }
    begin(waiting);
  }
  if (main_) load(&machine);
}

// To wait for a carrier with a part in hand would stop the line that must bring one back.
void Intake::put_on_line() {
  PacedLine& line = *cell_.tooling->line;
  if (!reworks_.empty()) return line.put_on(reworks_.pop(), true);
  Machine* machine = &only_machine();
  const std::optional<Waiting> taken = lacking_carrier() == none ? take_main(machine, false) : std::nullopt;
  taken ? line.put_on(*taken, false) : line.run_empty();
}

std::uint32_t Intake::lacking_carrier() const {
  for (std::uint64_t left = cell_.tooling->carriers_taken; left != 0; left &= left - 1) {
    const auto carrier = static_cast<std::uint32_t>(std::countr_zero(left));
    if (!static_cast<const Pool*>(section_.provider(section_.layout.carrier_provider(carrier)))
             ->has_one_free())
      return carrier;
  }
  return none;
}

void Intake::set_alarm(Micros moment) {
  if (moment == never || (alarm_at_ > time() && alarm_at_ <= moment)) return;
  alarm_at_ = moment;
  spawn(ring_alarm(), at(moment));
}

Task Intake::ring_alarm() {
  wake();
  co_return;
}

std::uint64_t Intake::report(Standing& standing) const {
  std::uint64_t parts = reworks_.size();
  for (std::uint32_t place = 0; place < reworks_.size(); ++place)
    standing.note(reworks_[place].part, cell_.position);
  if (picker_.queue() != nullptr) parts += picker_.queue()->report(standing);
  if (feeders_) parts += feeders_->collected().parts;
  standing.holds_products =
      standing.holds_products || has_pallet_ || (feeders_ && feeders_->collected().products > 0);
  if (feeders_) feeders_->report(cell_.position);
  if (const auto wanted = picker_.wanted(); wanted && !main_) record(*wanted);
  if (awaits_pallet_) record(PalletAwaited{cell_.position});
  if (is_paced_) {
    parts += cell_.tooling->line->report_parts(cell_, standing);
    report_paced(standing);
  } else {
    for (const Waiting& each : batch_) standing.note(each.part, cell_.position);
    if (main_) standing.note(main_->part, cell_.position);
    parts += batch_.size() + (main_ ? 1 : 0);
    if (!free_.empty()) report_free_machines(standing);
  }
  report_needs(standing.collecting);
  return parts;
}

void Intake::report_paced(Standing& standing) const {
  if (main_) return report_free_machines(standing);
  const PacedLine& line = *cell_.tooling->line;
  const std::uint32_t awaited = line.awaited_station();
  if (awaited != none && awaited != cell_.position)
    return record(Wait{cell_.position, Wait::For::pace, awaited});
  if (awaited != none && !line.is_empty()) return;
  if (awaited != none && lacking_carrier() != none)
    return record(Wait{cell_.position, Wait::For::carrier, lacking_carrier()});
  if (awaited != none && !has_parts_to_take()) return report_free_machines(standing);
  standing.working = true;  // at the next move
}

bool Intake::has_parts_to_take() const {
  if (!reworks_.empty() || (feeders_ && feeders_->can_collect_more())) return true;
  return !main_ && ((raw_ && !awaits_pallet_) || picker_.has_part_to_take());
}

void Intake::report_free_machines(Standing& standing) const {
  const bool is_out_of_use =
      !is_paced_ && filling_ == nullptr &&
      free_.first_that([this](const Machine& each) { return may_load(each); }) == nullptr;
  if ((is_out_of_use && has_parts_to_take()) ||
      (alarm_at_ > time() && (!takes_ahead_ || has_parts_to_take())) || is_woken_) {
    standing.working = true;
    return;
  }
  if (!main_ && picker_.depends_on_one_part()) return record(Wait{cell_.position, Wait::For::part, none});
  const Queue* queue = picker_.queue();
  if (!main_ && (filling_ != nullptr || (picker_.has_batch_steps() && queue->bay.size() > 0)))
    record(UnfilledBatch{cell_.position});
  if (is_routed_ && !main_) {
    record(filling_ != nullptr ? Wait{cell_.position, Wait::For::step, recipe_->step}
                               : Wait{cell_.position, Wait::For::any_step, none});
  } else {
    standing.collecting = true;
  }
}

void Intake::report_needs(bool collects) const {
  const WholeFlow& flow = section_.layout.flow;
  const auto has_more_coming = [&](std::uint32_t supply) {
    return section_.buffer(supply)->has_travelling_parts();
  };
  for (std::uint32_t index = 0; const Flow::Need need : flow.needs(cell_.position)) {
    const bool lacks_main = index == 0 && !main_ && flow.node(cell_.position).from_first_need;
    if (!collects || !(lacks_main || (feeders_ && feeders_->lacks(index)))) {
      record(NeedMet{need.id});
    } else if (std::ranges::none_of(flow.choices(need), has_more_coming)) {
      record(NeedDeclined{need.id});
    }
    ++index;
  }
}

}  // namespace simwarp::line
