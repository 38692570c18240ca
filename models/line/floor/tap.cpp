#include "models/line/floor/tap.hpp"

#include <set>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

Tap::Tap(Intake& taker, Bay& bay, Sorting sorting, const ProductSet* only, bool looks_up,
         std::uint32_t supply)
    : bay_(&bay), only_(only), supply_(supply) {
  sorting.by_setup = sorting.by_setup || (only != nullptr && !sorting.by_number);
  shelf_ = bay.join(taker, sorting, looks_up || only != nullptr);
}

void Tap::wait_in_turn(const Turn* next) {
  if (!bay_->is_shared()) return;
  if (enlisted_.intake != nullptr) {
    bay_->delist(enlisted_);
    bay_->offer_to_next_after(enlisted_);
  }
  enlisted_ = next != nullptr ? *next : Turn{};
  if (next != nullptr) bay_->enlist(enlisted_);
}

Taps tap_supplies(Intake& taker, Section& section, SharedBays& bays, Flow::Need need, const Sorting& sorting,
                  bool looks_up) {
  Taps taps;
  std::set<const Bay*> tapped;
  for (const std::uint32_t supply : section.layout.flow.choices(need)) {
    if (Bay& bay = bays.of(section, supply); tapped.insert(&bay).second)
      taps.emplace_back(taker, bay, sorting, section.layout.flow.products_taken(need, supply), looks_up,
                        supply);
  }
  return taps;
}

}  // namespace simwarp::line
