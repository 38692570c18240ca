#include "models/line/floor/router.hpp"

#include "models/line/floor/sequencer.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

void ship(Section& section, const Consignment& consignment, const Recipe& next) {
  const auto from = static_cast<std::uint32_t>(consignment.from);
  if (consignment.fleet != none) {
    section.post(section.layout.providers[section.layout.fleet_provider(consignment.fleet)], Note::Kind::ride,
                 consignment.part, from);
  } else if (consignment.travel > 0) {
    section.post_after(consignment.travel, next.home.section,
                       Note(Note::Kind::arrive, next.home.slot, from).carrying(consignment.part));
  } else {
    section.post(next.home, consignment.kind, consignment.part, from);
  }
}

Router::Router(Section& section, std::uint32_t owner, std::string_view name)
    : section_(section), owner_(owner), visits_(stream_for(name, "visit")) {}

void Router::advance(Part& part) {
  for (;;) {
    part.set_step(static_cast<std::uint32_t>(part.step) + 1);
    const std::uint32_t step = step_of(section_.layout, part);
    if (step == none) return;
    const Recipe& recipe = section_.layout.recipes.of_step(step);
    if (!recipe.is_alternative && (recipe.is_always_visited || visits_.draw(recipe.visit))) return;
    if (!section_.layout.sequence.empty()) call_off_step(section_, part, recipe);
  }
}

std::uint32_t Router::forward(Part part, Micros travel, Note::Kind if_it_may_block, std::uint32_t fleet) {
  const std::uint32_t step = step_of(section_.layout, part);
  if (step == none && travel == 0) {
    section_.census.count_out(part);
    return none;
  }
  section_.census.count_travelling(1);
  if (step == none) {
    section_.post_after(travel, section_.address_of(0).section, Note(Note::Kind::leave, 0).carrying(part));
    return none;
  }
  const Recipe& next = section_.layout.recipes.of_step(step);
  const bool may_block = next.has_few_places && travel == 0 && fleet == none;
  const Consignment consignment{part, travel, owner_, fleet, may_block ? if_it_may_block : Note::Kind::pass};
  next.is_dispatched ? section_.consign(next.home.section, consignment) : ship(section_, consignment, next);
  return consignment.kind != Note::Kind::pass ? next.queue : none;
}

}  // namespace simwarp::line
