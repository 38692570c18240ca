#include "models/line/floor/outlet.hpp"

#include <algorithm>

#include "models/line/floor/calls.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/sequencer.hpp"

namespace simwarp::line {

Outlet::Outlet(Cell& cell, std::string_view name) : cell_(cell), router_(cell.section, cell.position, name) {
  const Layout& layout = cell.section.layout;
  for (std::uint32_t carrier = 0; carrier < layout.plant.carriers.size(); ++carrier) {
    if (layout.flow.carrier_loop(carrier).free == cell.position)
      carriers_freed_ |= std::uint64_t{1} << carrier;
  }
}

void Outlet::reject(Part part, const Recipe& recipe, Outcome outcome) {
  Section& section = cell_.section;
  const Layout& layout = section.layout;
  if (outcome == Outcome::scrapped) {
    if (!layout.sequence.empty() && !part.is_called) call_off(section, part, layout.node_of(recipe));
    if (!layout.calls.empty()) settle_calls_of_scrap(section, recipe, part);
    return section.census.count_scrapped(part, recipe.yield, cell_.position);
  }
  if (recipe.step == none) {
    if (!layout.sequence.empty()) call_off(section, part, layout.node_of(recipe), recipe.rework_at);
    return section.post(layout.cells[recipe.rework_at], Note::Kind::rework, part, cell_.position);
  }
  part.set_step(recipe.rework_step + 1);
  const Recipe& back = layout.recipes.of_step(step_of(layout, part));
  const Consignment consignment{part, 0, cell_.position, none, Note::Kind::rework};
  back.is_dispatched ? section.consign(back.home.section, consignment) : ship(section, consignment, back);
}

// Of the parts that one gives, the last to leave keeps its pallet and its carriers.
void Outlet::add(Departure& departure, Part part, const Recipe* recipe) {
  departure.recipe = recipe;
  for (std::uint32_t left = recipe != nullptr ? recipe->makes : 1; left > 0; --left) {
    Part& next = departure.parts.emplace_back(part);
    if (left > 1) {
      next.is_copy = true;
      next.carriers = 0;
    }
    if (recipe != nullptr && recipe->step != none) router_.advance(next);
  }
}

Part Outlet::take_off_carriers(Part& part) const {
  Part came_off{};
  Part(part).for_each_carrier([&](std::uint32_t carrier) {
    if ((carriers_freed_ >> carrier & 1U) == 0) return;
    part.take_off(carrier);
    came_off.put_on(carrier);
  });
  return came_off;
}

bool Outlet::note_gone(Departure& departure) const {
  if (departure.came_off.carriers != 0)
    cell_.section.census.free_carriers(std::exchange(departure.came_off, {}));
  departure.blocked_by = none;
  departure.is_in_buffer = false;
  if (!departure.is_empty()) return false;
  departure.parts.clear();
  departure.gone = 0;
  return true;
}

bool Outlet::send_next(Departure& departure, Machine* machine) {
  Part part = departure.parts[departure.gone++];
  if (carriers_freed_ != 0) departure.came_off = take_off_carriers(part);
  const Recipe* recipe = departure.recipe;
  const Layout& layout = cell_.section.layout;
  const auto ends_in_buffer = [&] {
    return step_of(layout, part) == none &&
           !layout.recipes.of_step(layout.flow.first_step(static_cast<std::uint32_t>(part.product) + 1) - 1)
                .leaves_plant;
  };
  departure.is_in_buffer = part.step == 0 || ends_in_buffer();
  if (departure.is_in_buffer) {
    part.step = 0;
    if (cell_.offer(part)) return true;
    if (machine != nullptr) cell_.block(*machine);
    return false;
  }
  Micros travel = 0;
  if (recipe != nullptr && recipe->travel != nullptr)
    travel = std::max(cell_.tooling->steps[recipe->place].travel.draw(), recipe->always_travels ? 1.0 : 0.0);
  departure.blocked_by = router_.forward(
      part, travel, departure.is_empty() ? Note::Kind::pass_blocking : Note::Kind::pass_leading,
      recipe != nullptr ? recipe->fleet : none);
  if (departure.blocked_by == none) return true;
  if (machine != nullptr) machine->enter(State::blocked);
  blocked_.emplace(std::uint64_t{part.number}, Blocked{part, machine});
  return false;
}

void Outlet::moved_on(Part part) {
  const auto [first, end] = blocked_.equal_range(part.number);
  const auto found = std::find_if(first, end, [&](const auto& entry) {
    Part known = entry.second.part;
    const Layout& layout = cell_.section.layout;
    if (layout.flow.held.row_of(step_of(layout, part)).first == step_of(layout, known))
      known.step = part.step;  // by a choice
    return known == part;
  });
  require_awaited(found != end);
  Machine* machine = found->second.machine;
  blocked_.erase(found);
  machine != nullptr ? cell_.section.agenda.set_free(*machine) : cell_.tooling->line->has_room();
}

void Outlet::pass_along(Part& part, const Recipe* recipe) {
  if (recipe != nullptr && recipe->step != none) router_.advance(part);
  cell_.section.census.free_carriers(take_off_carriers(part));
}

std::uint64_t Outlet::report(const Departure& departure, bool is_blocked, Standing& standing) const {
  for (std::size_t place = departure.gone; place < departure.parts.size(); ++place)
    standing.note(departure.parts[place], cell_.position);
  standing.note(departure.came_off, cell_.position);
  standing.blocked = standing.blocked || (is_blocked && departure.is_in_buffer);
  return departure.parts.size() - departure.gone;
}

}  // namespace simwarp::line
