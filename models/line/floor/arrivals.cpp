#include "models/line/floor/arrivals.hpp"

#include "models/line/floor/handover.hpp"

namespace simwarp::line {

Arrivals::Arrivals(Section& section, std::uint32_t supply, Buffer& queue, std::uint32_t slot)
    : section_(section),
      source_(section.layout.plant.sources[supply - section.layout.flow.stations()]),
      queue_(queue),
      gate_(section, supply),
      gaps_(source_.every, source_.name, "every"),
      supply_(supply),
      slot_(slot) {
  schedule(this);
}

Task Arrivals::body() {
  while (source_.every) {
    arrive();
    co_await hold(gaps_.draw());
  }
  for (const Micros moment : *source_.at) {
    co_await hold(moment - time());
    arrive();
  }
}

void Arrivals::arrive() {
  ++arrivals_;
  if (section_.layout.needs_pallet(supply_)) {
    ++awaiting_pallets_;
    section_.claim_pallet(Note::Kind::source_served, slot_);
  } else {
    queue_.put(gate_.admit());
  }
  section_.settle();
}

void Arrivals::pallet_granted() {
  require_awaited(awaiting_pallets_ > 0);
  --awaiting_pallets_;
  queue_.put(gate_.admit());
}

void Arrivals::report() const { record(SourceRecord{supply_, arrivals_, awaiting_pallets_}); }

}  // namespace simwarp::line
