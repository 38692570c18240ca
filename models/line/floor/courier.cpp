#include "models/line/floor/courier.hpp"

#include "models/line/floor/section.hpp"

namespace simwarp::line {

Switch Courier::turn() {
  section_.agenda.settle_after([this] { section_.take(note_); });
  const Switch rest = passivate();
  section_.take_back(*this);
  section_.agenda.end_turn();
  return rest;
}

void Courier::prefetch() const noexcept {
  if (place_ != nullptr) prefetch_bytes(place_, bytes_of_routed_station);
}

}  // namespace simwarp::line
