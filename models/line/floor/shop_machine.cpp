#include "models/line/floor/shop_machine.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {
namespace {

std::uint32_t setup_state_of(const Recipe& recipe, Part part) {
  return recipe.step != none ? recipe.setup_state : static_cast<std::uint32_t>(part.product);
}

}  // namespace

ShopMachine::ShopMachine(Picker& picker, std::uint32_t slot, std::uint32_t its_number)
    : Machine(picker.cell, slot), number(its_number), picker_(picker), tooling_(picker.tooling) {
  if (!tooling_.services.empty()) upkeep_ = std::make_unique<Upkeep>(*this, tooling_, number);
}

void ShopMachine::start(bool is_rework) {
  has_job_ = true;
  is_rework_ = is_rework;
  loaded_at_ = time();
  schedule(this);
}

Task ShopMachine::take_jobs() {
  for (;;) {
    if (recipe != nullptr) {
      if (!is_rework_ && !recipe->stock_needs.empty())
        co_await draw_stock(recipe->stock_needs, static_cast<std::uint32_t>(load.size()));
      if (!tooling_.carriers_taken.empty()) co_await take_carriers();
      while (upkeep_ && upkeep_->holds_up()) {
        awaits_service_ = true;
        co_await passivate();
      }
      co_await operate();
    } else {
      if (!tooling_.carriers_taken.empty()) co_await take_carriers();
      finished_.push(load.front().part);
      load.clear();
    }
    has_job_ = false;
    if (picker_.line != nullptr) {
      enter(finished_.empty() ? State::starved : State::blocked);
      picker_.line->finished(cell().index);
    } else if (!hand_on_next()) {
      cell().section.set_free(*this);
    }
    cell().section.settle();
    co_await passivate();
  }
}

Task ShopMachine::take_carriers() {
  const Layout& layout = cell().section.layout;
  for (const std::uint32_t carrier : tooling_.carriers_taken) {
    const auto lacks = [carrier](const Waiting& each) { return !each.part.is_on(carrier); };
    const auto count = static_cast<std::uint32_t>(std::ranges::count_if(load, lacks));
    if (count == 0) continue;
    awaited_carrier_ = carrier;
    claim(layout.pools[layout.carrier_pool(carrier)], Note::Kind::acquire, count);
    co_await await_claims();
    awaited_carrier_ = none;
    for (Waiting& each : load) {
      if (!lacks(each)) continue;
      if (!each.part.can_take_carrier())
        throw InputError(
            name() + ": a part would be on three carriers at once; the limit is two, so free one earlier");
      each.part.put_on(carrier);
    }
  }
}

Task ShopMachine::operate() {
  is_operating_ = true;
  const bool changes_over =
      must_change_over(*recipe, load.front().part) && (recipe->setup || recipe->matrix != none);
  Micros attended = draw_attended();
  if (recipe->workers != none && (changes_over || attended > 0)) co_await get_workers(recipe->workers);
  if (changes_over) co_await work(State::setup, change_over());
  if (const std::uint32_t state = setup_state_of(*recipe, load.front().part); state != none)
    set_up_for_ = state;
  for (;;) {
    const Micros cycle = draw_cycle();
    if (attended > 0) co_await work(State::busy, std::min(attended, cycle));
    if (attended < cycle || attended == 0) {
      release_workers();
      cell().section.settle();
      co_await work(State::busy, cycle - attended);
    }
    sort_out();
    if (load.empty()) break;
    attended = draw_attended();
    if (recipe->workers != none && attended > 0 && (workers() == nullptr || !workers()->is_here()))
      co_await get_workers(recipe->workers);
  }
  release_workers();
  is_operating_ = false;
  if (upkeep_) upkeep_->look();
}

bool ShopMachine::must_change_over(const Recipe& next, Part part) const {
  const std::uint32_t state = setup_state_of(next, part);
  if (state == none || set_up_for_ == none || state == set_up_for_) return false;
  return next.matrix == none ||
         cell().section.layout.recipes.changeovers().time(next.matrix, set_up_for_, state).mean() > 0;
}

Micros ShopMachine::change_over() {
  const Changeovers& changeovers = cell().section.layout.recipes.changeovers();
  return cell().extras->setup.draw(
      recipe->matrix == none
          ? recipe->setup
          : changeovers.time(recipe->matrix, set_up_for_, setup_state_of(*recipe, load.front().part)));
}

Micros ShopMachine::draw_attended() {
  return recipe->attend && recipe->workers != none ? tooling_.attend.draw(recipe->attend) : never;
}

// A batch of several products takes as long as its slowest.
Micros ShopMachine::draw_cycle() {
  if (recipe->has_own_cycle) return tooling_.steps[recipe->place].cycle.draw();
  const auto mean = [&](const Waiting& each) {
    return recipe->mean_cycle[recipe->mean_cycle.size() > 1 ? each.part.product : 0];
  };
  return cell().draw_cycle(std::ranges::max_element(load, {}, mean)->part);
}

/// Leaves in the load only those that are done again at once.
void ShopMachine::sort_out() {
  Section& section = cell().section;
  const bool is_measured = time() > section.warmup;
  cell().count_operation();
  if (is_measured) cell().extras->batched += load.size() - 1;
  if (upkeep_) upkeep_->count(static_cast<std::uint32_t>(load.size()));
  const bool is_routed = recipe->step != none;
  const bool sends_back = (is_routed ? recipe->rework_step : cell().node().rework_at) != none;
  std::size_t kept = 0;
  for (Waiting each : load) {
    const bool again = cell().draw_rework(recipe->rework);
    if (again && !sends_back) {
      load[kept++] = each;
      continue;
    }
    if (is_routed && is_measured) {
      StepRecord& account = tooling_.steps[recipe->place].account;
      ++account.parts;
      account.waiting += loaded_at_ - each.since;
      account.staying += time() - each.since;
    }
    if (again && is_routed) {
      each.part.set_step(recipe->rework_step + 1);
      section.send_back(cell().index,
                        section.layout.recipes.of_step(step_of(section.layout, each.part)).queue, each.part);
    } else if (again) {
      section.send_back(cell().index, cell().node().rework_at, each.part);
    } else if (cell().draw_scrap(recipe->scrap)) {
      section.count_scrapped(each.part, recipe->yield);
    } else {
      finish(each.part);
    }
  }
  load.resize(kept);
  section.settle();
}

// Of the parts that one gives, the last to leave keeps its pallet and its carriers.
void ShopMachine::finish(Part part) {
  if (recipe->makes > 1) cell().section.count_copies(part, recipe->makes - 1);
  for (std::uint32_t left = recipe->makes; left > 0; --left) {
    Part next = part;
    if (left > 1) {
      next.is_copy = true;
      next.carriers = 0;
    }
    if (recipe->step != none) tooling_.router.advance(next);
    finished_.push(next);
  }
}

Part ShopMachine::next_finished() {
  Part part = finished_.pop();
  for (const std::uint32_t carrier : tooling_.carriers_freed) {
    if (!part.is_on(carrier)) continue;
    part.take_off(carrier);
    came_off_.put_on(carrier);
  }
  return part;
}

void ShopMachine::free_carriers() {
  std::exchange(came_off_, {}).for_each_carrier([&](std::uint32_t carrier) {
    cell().section.free_carrier(carrier);
  });
}

bool ShopMachine::hand_on_next() {
  free_carriers();
  blocks_on_buffer_ = false;
  if (finished_.empty()) return false;
  Section& section = cell().section;
  const Layout& layout = section.layout;
  leaving_ = next_finished();
  if (leaving_.step == 0 ||
      (!is_on_route(layout, leaving_) && !layout.flow.delivers(layout.flow.route_end(leaving_.product)))) {
    leaving_.step = 0;
    blocks_on_buffer_ = true;
    cell().unload(*this, leaving_);
    return true;
  }
  const Micros travel = recipe != nullptr && recipe->travel ? tooling_.steps[recipe->place].travel.draw() : 0;
  if (tooling_.router.forward(leaving_, travel, true)) {
    enter(State::blocked);
    picker_.block(*this);
  } else {
    section.set_free(*this);
  }
  return true;
}

std::optional<Part> ShopMachine::pass_out() {
  if (finished_.empty()) return std::nullopt;
  const Part part = next_finished();
  free_carriers();
  enter(State::starved);
  return part;
}

void ShopMachine::end_service() {
  set_in_service(false);
  if (std::exchange(awaits_service_, false)) schedule(this);
  picker_.note_fit(*this);
}

void ShopMachine::come_up(Micros life) {
  Machine::come_up(life);
  if (upkeep_) upkeep_->look();
  picker_.note_fit(*this);
}

std::uint64_t ShopMachine::report(Standing& standing) {
  account();
  const auto count = [&](Part part) {
    standing.holds_products = standing.holds_products || part.is_product;
    record_carriers(part, cell().position);
  };
  for (const Waiting& each : load) count(each.part);
  for (std::uint32_t place = 0; place < finished_.size(); ++place) count(finished_[place]);
  count(came_off_);
  if (awaits_carrier()) record(Wait{cell().index, Wait::For::carrier, awaited_carrier_});
  standing.working = standing.working || (has_job_ && !awaits_carrier());
  standing.blocked = standing.blocked || blocks_on_buffer_;
  standing.last_wait = std::max(standing.last_wait, entered_state());
  return load.size() + finished_.size();
}

}  // namespace simwarp::line
