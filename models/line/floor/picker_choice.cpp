// How a Picker chooses the next main part.
#include <algorithm>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/picker.hpp"
#include "models/line/floor/pool.hpp"

namespace simwarp::line {

bool Picker::take_main(ShopMachine*& machine, bool tops_up) {
  if (raw_) return take_raw(tops_up);
  const bool is_empty = machine->load.empty();
  const Tap* from = nullptr;
  Bay::Place best;
  Rank best_rank{};
  for (const Tap& tap : taps_) {
    tap.bay->for_first_of_each_kind(tap.view, [&](Bay::Place first) {
      const Part part = first->waiting.part;
      if (!tap.offers(part.product)) return;
      if (has_batch_steps_ &&
          !(is_empty ? can_begin_batch(tap, first, *machine) : first->kind == machine->recipe->step))
        return;
      if (tops_up && !feeders_->are_ready(*machine->recipe, part.product)) return;
      const Rank rank = rank_of(tap, first, *machine);
      if (from != nullptr && best_rank < rank) return;
      from = &tap;
      best = first;
      best_rank = rank;
    });
  }
  if (from == nullptr) return false;
  if (const Recipe* recipe = recipe_for(best->waiting.part); is_empty && recipe != nullptr) {
    if (has_batch_steps_ && recipe->batch_wait != never) {
      const Micros oldest = from->bay->lot_at(from->view, best, recipe->batch.least).oldest;
      start_by_ = std::max(oldest, machine->free_since) + recipe->batch_wait;
    }
    machine = machine_set_up_for(best->waiting.part, machine);
  }
  const Waiting taken = from->bay->take(from->view, best);
  if (queue_) queue_->make_room(taken);
  begin(taken);
  return true;
}

// A machine is not tied to a step that cannot fill it yet, unless the parts have nowhere else to wait.
bool Picker::can_begin_batch(const Tap& tap, Bay::Place first, const ShopMachine& machine) {
  const Recipe& recipe = section_.layout.recipes.of_step(first->kind);
  if (recipe.batch.least == 1 || queue_->is_full()) return true;
  const Bay::Lot lot = tap.bay->lot_at(tap.view, first, recipe.batch.least);
  const Micros start_by = std::max(lot.oldest, machine.free_since) + recipe.batch_wait;
  if (lot.parts == recipe.batch.least || start_by <= time()) return true;
  set_alarm(start_by);
  return false;
}

Picker::Rank Picker::rank_of(const Tap& tap, Bay::Place first, const ShopMachine& machine) const {
  const Waiting& waiting = first->waiting;
  Rank rank{};
  rank.back() = static_cast<double>(waiting.ticket);
  if (rule_.empty()) return rank;
  const Layout& layout = section_.layout;
  const Part part = waiting.part;
  const Recipe& recipe =
      own_recipe_ != nullptr ? *own_recipe_ : layout.recipes.of_step(step_of(layout, part));
  const std::size_t product = own_recipe_ != nullptr && recipe.mean_cycle.size() > 1 ? part.product : 0;
  for (std::size_t place = 0; place < rule_.size(); ++place) {
    double& value = rank.at(place);
    switch (rule_[place].by) {
      case Pick::By::fifo: value = static_cast<double>(waiting.ticket); break;
      case Pick::By::priority:
      case Pick::By::due: value = tap.bay->urgency(tap.view, first, rule_[place].by); break;
      case Pick::By::shortest: value = recipe.mean_cycle[product]; break;
      case Pick::By::least_slack:
        value = tap.bay->urgency(tap.view, first, Pick::By::due) - recipe.work_left[product];
        break;
      case Pick::By::same_product: value = machine.must_change_over(recipe, part) ? 1 : 0; break;
    }
    if (rule_[place].is_reversed) value = -value;
  }
  return rank;
}

ShopMachine* Picker::machine_set_up_for(Part part, ShopMachine* usual) const {
  if (std::ranges::count(rule_, Pick{Pick::By::same_product}) == 0) return usual;
  const Recipe& recipe = *recipe_for(part);
  const auto found = std::ranges::find_if(free_, [&](const ShopMachine* each) {
    return each->can_run() && !each->must_change_over(recipe, part);
  });
  return found == free_.end() ? usual : *found;
}

bool Picker::take_raw(bool tops_up) {
  if (tops_up && !feeders_->are_ready(*own_recipe_, none)) return false;
  if (section_.layout.needs_pallet(cell.index) && !take_pallet(!tops_up)) return false;
  begin({raw_->admit(), time()});
  return true;
}

// The pallets are in this section.
bool Picker::take_pallet(bool may_wait) {
  if (std::exchange(has_pallet_, false)) return true;
  Pool& pallets = *section_.pool(section_.layout.pallet_pool());
  if (pallets.has_one_free()) {
    pallets.acquire(demand_of(1, Note::Kind::nothing, 0, section_.address_of(0)));
    return true;
  }
  if ((line != nullptr || may_wait) && !std::exchange(awaits_pallet_, true))
    section_.claim_pallet(Note::Kind::picker_served, cell.index, section_.layout.cells[cell.index].slot);
  return false;
}

void Picker::pallet_granted() {
  require_awaited(std::exchange(awaits_pallet_, false));
  if (line == nullptr && ((free_.empty() && out_of_use_.empty()) || main_))
    return section_.release_pallets(1);
  has_pallet_ = true;
  wake();
}

}  // namespace simwarp::line
