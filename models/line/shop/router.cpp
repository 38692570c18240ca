#include "models/line/shop/router.hpp"

#include "models/line/floor/variates.hpp"

namespace simwarp::line {

Router::Router(Section& section, std::string_view owner)
    : section_(section), visits_(stream_for(owner, "visit")) {}

void Router::advance(Part& part) {
  const Layout& layout = section_.layout;
  for (;;) {
    part.set_step(static_cast<std::uint32_t>(part.step) + 1);
    if (!is_on_route(layout, part)) return;
    const double visit = layout.recipes.of_step(step_of(layout, part)).visit;
    if (visit == 1 || visits_.draw(visit)) return;
  }
}

bool Router::forward(Part part, Micros travel, std::uint32_t holder) {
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
         Note{leaves ? Note::Kind::leave : Note::Kind::arrive, to.slot}.carrying(part));
    return false;
  }
  const bool blocks = holder != none && layout.plant.stations[station].details->buffer_before != unlimited;
  section_.post(to, Note::Kind::arrive, part, blocks ? holder + 1 : 0);
  return blocks;
}

}  // namespace simwarp::line
