#include "models/line/floor/line_exit.hpp"

#include "models/line/floor/cell.hpp"

namespace simwarp::line {

void LineExit::add(Part part, const Recipe* recipe) {
  Departure departure;
  last_.tooling->outlet.add(departure, part, recipe);
  if (is_clear()) schedule(this);
  leaving_.push(std::move(departure));
}

Task LineExit::body() {
  for (Outlet& outlet = last_.tooling->outlet;;) {
    for (; !leaving_.empty(); leaving_.pop()) {
      do {
        if (!outlet.send_next(leaving_[0], nullptr)) co_await room_.wait();
      } while (!outlet.note_gone(leaving_[0]));
    }
    cleared_.signal();
    co_await passivate();
  }
}

std::uint64_t LineExit::report(Standing& standing) const {
  std::uint64_t parts = 0;
  for (std::uint32_t place = 0; place < leaving_.size(); ++place)
    parts += last_.tooling->outlet.report(leaving_[place], true, standing);
  return parts;
}

}  // namespace simwarp::line
