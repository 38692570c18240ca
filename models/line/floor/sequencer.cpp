#include "models/line/floor/sequencer.hpp"

#include <algorithm>

namespace simwarp::line {

void announce(Section& section, Part part, std::uint32_t node) {
  const Layout& layout = section.layout;
  for (const std::uint32_t index : layout.sequence.ahead_of(node)) {
    if (const auto& [station, skipping] = layout.sequence[index]; !skipping[part.product])
      section.post(layout.cells[station], Note::Kind::expect, part);
  }
}

void call_off(Section& section, Part part, std::uint32_t node, std::uint32_t taker) {
  const Layout& layout = section.layout;
  const auto still_ahead = taker != none ? layout.sequence.ahead_of(layout.flow.index_of(taker))
                                         : std::span<const std::uint32_t>();
  for (const std::uint32_t index : layout.sequence.ahead_of(node)) {
    if (const std::uint32_t station = layout.sequence[index].station;
        station != taker && !std::ranges::binary_search(still_ahead, index))
      section.post(layout.cells[station], Note::Kind::forget, part);
  }
}

void call_off_step(Section& section, Part part, const Recipe& step) {
  if (step.station == step.queue && section.layout.flow.node(step.queue).is_sequenced)
    section.post(step.home, Note::Kind::forget, part);
}

}  // namespace simwarp::line
