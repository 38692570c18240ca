#include "models/line/floor/picker.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/pool.hpp"
#include "models/line/floor/shop.hpp"

namespace simwarp::line {

Picker::Picker(Cell& home)
    : cell(home), tooling(home), section_(home.section), rule_(home.station().details->pick) {
  cell.extras->picker = this;
  if (cell.node().is_routed) return;
  own_recipe_ = &section_.layout.recipes.of_station(cell.index);
  if (const ProductSet skipping = products_skipping(section_.layout.plant, cell.station()); skipping.any())
    passing_ = std::make_unique<ProductSet>(skipping);
}

std::unique_ptr<Machine> Picker::make_machine(std::uint32_t slot) {
  auto machine = std::make_unique<ShopMachine>(*this, slot, static_cast<std::uint32_t>(machines_.size()));
  machines_.push_back(machine.get());
  return machine;
}

void Picker::connect() {
  const Flow::Node& node = cell.node();
  has_rivals_ = section_.layout.flow.shares_a_supply(cell.index);
  if (node.is_routed) open_queue();
  if (node.from_first_need)
    taps_ = tap_supplies(*this, section_.layout.flow.needs(cell.index).front(), rule_);
  if (node.from_raw) raw_ = std::make_unique<Gate>(section_, cell.index);
  feeders_.emplace(*this);
}

void Picker::open_queue() {
  bool changes_over = false;
  for (const std::uint32_t step : section_.layout.flow.steps_at(cell.index)) {
    const Recipe& recipe = section_.layout.recipes.of_step(step);
    has_batch_steps_ = has_batch_steps_ || recipe.batch.most > 1;
    changes_over = changes_over || recipe.setup_state != none;
  }
  if (!changes_over) std::erase_if(rule_, [](Pick pick) { return pick.by == Pick::By::same_product; });
  queue_ = std::make_unique<Queue>(section_, cell.index);
  if (!has_batch_steps_ && std::ranges::all_of(rule_, goes_by_part)) queue_->bay.ignore_kinds();
  taps_.push_back({&queue_->bay, queue_->bay.join(*this, rule_), nullptr});
}

void Picker::set_free(Machine& freed) {
  auto& machine = static_cast<ShopMachine&>(freed);  // NOLINT(*-static-cast-downcast): it made them all
  if (machine.hand_on_next()) return;
  if (line != nullptr) return line->last_is_empty();
  machine.free_since = time();
  free_.insert(&machine);
  wake();
}

void Picker::arrive(Part part, std::uint32_t holder) {
  section_.count_travelling(-1);
  queue_->put(part, holder);
}

void Picker::add_rework(Part part) {
  reworks_.push({part, time()});
  wake();
}

void Picker::moved_on(Part part) {
  const auto [first, end] = blocked_.equal_range(part.number);
  const auto found =
      std::find_if(first, end, [&](const auto& entry) { return entry.second->leaving_part() == part; });
  require_awaited(found != end);
  section_.set_free(*found->second);
  blocked_.erase(found);
}

void Picker::note_fit(ShopMachine& machine) {
  free_.insert(out_of_use_.extract(&machine));
  wake();
}

void Picker::wake() {
  const bool has_choice = line != nullptr ? takes_at_move_ || main_ : !free_.empty();
  const bool has_parts = raw_ || main_ || filling_ != nullptr || takes_at_move_ || !reworks_.empty() ||
                         std::ranges::any_of(taps_, [](const Tap& tap) { return tap.bay->size() > 0; });
  if (!has_choice || !has_parts || std::exchange(is_woken_, true)) return;
  section_.shop().wake(*this, line != nullptr ? time() : (*free_.begin())->free_since);
}

void Picker::serve() {
  is_woken_ = false;
  if (line != nullptr) return load_paced();
  if (const Shift* shift = cell.shift(); has_rivals_ && shift != nullptr && shift->next_on(time()) > time())
    return set_alarm(shift->next_on(time()));
  ShopMachine* machine = filling_ != nullptr ? filling_ : first_available();
  if (machine != nullptr && (load_rework(*machine) || load(machine))) wake();
}

ShopMachine* Picker::first_available() {
  while (!free_.empty() && !may_load(**free_.begin())) out_of_use_.insert(free_.extract(free_.begin()));
  return free_.empty() ? nullptr : *free_.begin();
}

const Recipe* Picker::recipe_for(Part part) const {
  if (own_recipe_ != nullptr) return passing_ && (*passing_)[part.product] ? nullptr : own_recipe_;
  if (!is_on_route(section_.layout, part)) return nullptr;
  const Recipe& recipe = section_.layout.recipes.of_step(step_of(section_.layout, part));
  return recipe.station == cell.index ? &recipe : nullptr;
}

bool Picker::load_rework(ShopMachine& machine) {
  if (reworks_.empty() || !machine.load.empty()) return false;
  const Recipe* recipe = machine.recipe = recipe_for(reworks_[0].part);
  do {
    machine.load.push_back(reworks_.pop());
  } while (recipe != nullptr && machine.load.size() < recipe->batch.most && !reworks_.empty() &&
           recipe_for(reworks_[0].part) == recipe);
  start(machine, true);
  return true;
}

bool Picker::load(ShopMachine* machine) {
  for (;;) {
    const std::size_t parts = machine->load.size();
    const Recipe* recipe = machine->recipe;
    if (parts > 0 && (recipe == nullptr || parts == recipe->batch.most)) break;
    const bool has_enough = parts > 0 && (parts >= recipe->batch.least || time() >= start_by_);
    const bool has_main = main_ || take_main(machine, has_enough);
    if (!has_main || (recipe_for(main_->part) != nullptr && !feeders_->collect())) {
      if (has_enough) break;
      if (parts > 0) set_alarm(start_by_);
      return false;
    }
    if (parts == 0) {
      filling_ = machine;
      machine->recipe = recipe_for(main_->part);
      if (machine->recipe != nullptr) start_by_ = std::min(start_by_, time() + machine->recipe->batch_wait);
    }
    machine->load.push_back(*std::exchange(main_, std::nullopt));
  }
  filling_ = nullptr;
  start_by_ = never;
  start(*machine, false);
  return true;
}

void Picker::start(ShopMachine& machine, bool is_rework) {
  if (line == nullptr) free_.erase(&machine);
  machine.start(is_rework);
}

void Picker::begin(const Waiting& main) {
  main_ = main;
  if (const Recipe* recipe = recipe_for(main.part)) feeders_->begin(*recipe, main.part.product);
}

void Picker::take_at_move() {
  takes_at_move_ = true;
  wake();
}

void Picker::pass_in(Part part) {
  begin({part, time()});
  wake();
}

bool Picker::lacks_carrier(std::uint32_t carrier) const {
  return !section_.pool(section_.layout.carrier_pool(carrier))->has_one_free();
}

// To wait for a carrier with a part in hand would stop the line that must bring one back.
void Picker::load_paced() {
  ShopMachine* machine = &only_machine();
  if (std::exchange(takes_at_move_, false)) {
    if (load_rework(*machine)) return;
    const bool has_carriers =
        std::ranges::none_of(tooling.carriers_taken, [&](auto carrier) { return lacks_carrier(carrier); });
    if (!has_carriers || !take_main(machine, false)) return line->run_empty();
  }
  if (main_) load(machine);
}

void Picker::set_alarm(Micros moment) {
  if (moment == never || (alarm_at_ > time() && alarm_at_ <= moment)) return;
  alarm_at_ = moment;
  const Address self = section_.layout.cells[cell.index];
  send(self.section, delay(moment - time()), Note{Note::Kind::alarm, self.slot});
}

}  // namespace simwarp::line
