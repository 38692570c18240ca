#include "models/line/floor/queue.hpp"

#include "models/line/floor/section.hpp"

namespace simwarp::line {

Queue::Queue(Section& section, std::uint32_t station, std::uint32_t places)
    : section_(section),
      station_(station),
      places_(places),
      is_charted_(section.observation.charts(station)),
      level_(section.warmup),
      bay(section.layout) {}

void Queue::account() {
  level_.set(inside_);
  if (is_charted_ && time() <= section_.observation.gantt_to)
    record(LevelChange{station_, inside_, time() / second, true});
}

void Queue::put(Part part, std::uint32_t holder) {
  ++arrivals_;
  if (bay.size() == 0) last_empty_ = time();
  const std::uint64_t ticket = section_.next_ticket();
  if (inside_ < places_) {
    ++inside_;
    account();
    let_go({part, holder});
  } else {
    outside_.emplace_hint(outside_.end(), ticket, Outside{part, holder});
  }
  bay.put({{part, time(), ticket}, nullptr});
}

void Queue::make_room(const Waiting& taken) {
  if (bay.size() < inside_) {
    --inside_;
    return account();
  }
  auto moving = outside_.find(taken.ticket);
  if (moving == outside_.end()) moving = outside_.begin();
  let_go(moving->second);
  outside_.erase(moving);
}

void Queue::let_go(const Outside& outside) {
  if (outside.holder == none) return;
  const Layout& layout = section_.layout;
  if (outside.holder < layout.flow.supplies())
    return section_.post(layout.cells[outside.holder], Note::Kind::moved_on, outside.part);
  section_.post(layout.providers[layout.fleet_provider(outside.holder - layout.flow.supplies())],
                Note::Kind::unloaded, outside.part, station_);
}

std::uint64_t Queue::report(Standing& standing) {
  account();
  bay.for_each_item([&](const Item& item) { standing.note(item.waiting.part, station_); });
  for (const auto& entry : outside_) {
    if (entry.second.holder < section_.layout.flow.supplies())
      record(Wait{entry.second.holder, Wait::For::room, station_});
  }
  record(QueueRecord{station_, level_.peak(), static_cast<double>(bay.size()), level_.area(),
                     static_cast<double>(arrivals_), last_empty_});
  return bay.size();
}

}  // namespace simwarp::line
