#include "models/line/floor/router.hpp"

#include "models/line/floor/variates.hpp"

namespace simwarp::line {

Router::Router(Section& section, std::uint32_t owner, std::string_view name)
    : section_(section), owner_(owner), visits_(stream_for(name, "visit")) {}

void Router::advance(Part& part) {
  for (;;) {
    part.set_step(static_cast<std::uint32_t>(part.step) + 1);
    const std::uint32_t step = step_of(section_.layout, part);
    if (step == none) return;
    const Recipe& recipe = section_.layout.recipes.of_step(step);
    if (recipe.is_always_visited || visits_.draw(recipe.visit)) return;
  }
}

std::uint32_t Router::forward(Part part, Micros travel, Note::Kind if_it_may_block) {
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
  if (travel > 0) {
    section_.post_after(travel, next.home.section,
                        Note(Note::Kind::arrive, next.home.slot, owner_).carrying(part));
    return none;
  }
  const Note::Kind kind = next.has_few_places ? if_it_may_block : Note::Kind::pass;
  section_.post(next.home, kind, part, owner_);
  return kind != Note::Kind::pass ? next.queue : none;
}

}  // namespace simwarp::line
