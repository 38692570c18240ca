#include "models/line/floor/bay.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {
namespace {

double priority_of(const Layout& layout, Part part) {
  if (part.of_order) return layout.orders.of_part(part.number).priority;
  return layout.plant.products.empty() ? 0 : layout.plant.products[part.product].priority;
}

Micros due_date_of(const Layout& layout, Part part) {
  return part.of_order ? layout.orders.of_part(part.number).described->due : never;
}

}  // namespace

std::uint32_t Bay::join(Picker& taker, const std::vector<Pick>& rule) {
  if (takers_.empty() || takers_.back() != &taker) takers_.push_back(&taker);
  std::vector<Pick> order;
  for (Pick pick : rule) {
    if (pick.by == Pick::By::least_slack) pick.by = Pick::By::due;  // parts of a kind have the same work left
    if (goes_by_part(pick) && std::ranges::count(order, pick.by, &Pick::by) == 0) order.push_back(pick);
  }
  auto view = std::ranges::find(views_, order, &View::order);
  if (view == views_.end()) view = views_.insert(view, {order, {}});
  return static_cast<std::uint32_t>(view - views_.begin());
}

Bay::Entry Bay::entry_for(const View& view, const Waiting& waiting) const {
  const Layout& layout = section_.layout;
  const Part part = waiting.part;
  Entry entry{0, false, {}, waiting};
  if (has_kinds_)
    entry.kind = buffer_ == nullptr ? step_of(layout, part) : static_cast<std::uint32_t>(part.product);
  for (std::size_t place = 0; place < view.order.size(); ++place) {
    const Pick pick = view.order[place];
    if (pick.by == Pick::By::fifo) {
      entry.is_newest_first = true;
      break;
    }
    const double urgency =
        pick.by == Pick::By::priority ? -priority_of(layout, part) : due_date_of(layout, part);
    entry.urgency.at(place) = pick.is_reversed ? -urgency : urgency;
  }
  return entry;
}

void Bay::put(Part part, std::uint64_t ticket) {
  if (leaving_ != nullptr && (*leaving_)[part.product]) {
    buffer_->take();
    section_.count_out(part);
    return;
  }
  for (View& view : views_) view.entries.insert(view.entries.end(), entry_for(view, {part, time(), ticket}));
  for (Picker* taker : takers_) taker->wake();
}

Waiting Bay::take(std::uint32_t view, Place place) {
  const Waiting waiting = place->waiting;
  views_[view].entries.erase(place);
  for (View& other : views_) {
    if (&other != &views_[view]) other.entries.erase(entry_for(other, waiting));
  }
  if (buffer_ != nullptr) buffer_->take();
  return waiting;
}

Bay::Lot Bay::lot_at(std::uint32_t view, Place first, std::uint32_t most) const {
  Lot lot;
  for (auto place = first;
       place != views_[view].entries.end() && place->kind == first->kind && lot.parts < most; ++place) {
    ++lot.parts;
    lot.oldest = std::min(lot.oldest, place->waiting.since);
  }
  return lot;
}

}  // namespace simwarp::line
