#include "models/line/floor/router.hpp"

#include "models/line/floor/variates.hpp"

namespace simwarp::line {

Router::Router(Section& section, std::uint32_t owner)
    : section_(section), visits_(stream_for(section.layout.name_of(owner), "visit")), owner_(owner) {}

void Router::advance(Part& part) {
  const Layout& layout = section_.layout;
  for (;;) {
    part.set_step(static_cast<std::uint32_t>(part.step) + 1);
    if (!is_on_route(layout, part)) return;
    const double visit = layout.recipes.of_step(step_of(layout, part)).visit;
    if (visit == 1 || visits_.draw(visit)) return;
  }
}

bool Router::forward(Part part, Micros travel, bool is_on_machine) {
  const Layout& layout = section_.layout;
  const bool leaves = !is_on_route(layout, part);
  if (leaves && travel == 0) {
    section_.count_out(part);
    return false;
  }
  section_.count_travelling(1);
  const std::uint32_t station = leaves ? none : layout.recipes.of_step(step_of(layout, part)).queue;
  const Address to = leaves ? section_.address_of(0) : layout.cells[station];
  if (travel > 0) {
    send(to.section, delay(travel),
         Note{leaves ? Note::Kind::leave : Note::Kind::arrive, to.slot, owner_}.carrying(part));
    return false;
  }
  const bool blocks = is_on_machine && layout.plant.stations[station].details->buffer_before != unlimited;
  section_.post(to, blocks ? Note::Kind::pass_blocking : Note::Kind::pass, part, owner_);
  return blocks;
}

}  // namespace simwarp::line
