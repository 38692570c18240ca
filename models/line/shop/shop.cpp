#include "models/line/shop/shop.hpp"

#include <algorithm>

#include "models/line/floor/cell.hpp"

namespace simwarp::line {

void Shop::connect() {
  for (const auto& picker : pickers_) picker->connect();
  for (const auto& picker : pickers_) {
    const Cell& cell = picker->cell;
    if (cell.node().pace != none &&
        section_.layout.flow.paced_stations(cell.node().pace).front() == cell.index)
      lines_.push_back(std::make_unique<PacedLine>(section_, cell.node().pace));
  }
}

// A message to oneself comes after all notices of the instant. A second one comes after the parts that other
// sections have sent meanwhile.
void Shop::wake(Picker& picker, std::uint64_t ticket) {
  woken_.push_back({ticket, &picker});
  std::ranges::push_heap(woken_, std::greater(), &Woken::ticket);
  if (std::exchange(will_decide_, true)) return;
  send(id(), Note{section_.layout.passes_at_once ? Note::Kind::decide_soon : Note::Kind::decide, 0});
}

void Shop::decide(Note::Kind stage) {
  if (stage == Note::Kind::decide_soon) return send(id(), Note{Note::Kind::decide, 0});
  while (!woken_.empty()) {
    std::ranges::pop_heap(woken_, std::greater(), &Woken::ticket);
    Picker& picker = *woken_.back().picker;
    woken_.pop_back();
    picker.serve();
  }
  will_decide_ = false;
}

void Shop::report() const {
  for (const auto& line : lines_) line->report();
}

}  // namespace simwarp::line
