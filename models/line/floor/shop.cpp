#include "models/line/floor/shop.hpp"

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

void Shop::wake(Picker& picker, Micros free_since) {
  woken_.push_back({{free_since, std::uint32_t{picker.cell.index}}, &picker});
  std::ranges::push_heap(woken_, std::greater(), &Woken::turn);
  section_.arbiter().ask_for(Stage::parts);
}

void Shop::decide() {
  while (!woken_.empty()) {
    std::ranges::pop_heap(woken_, std::greater(), &Woken::turn);
    Picker& picker = *woken_.back().picker;
    woken_.pop_back();
    picker.serve();
  }
}

void Shop::report() const {
  for (const auto& line : lines_) line->report();
}

}  // namespace simwarp::line
