#include "models/line/floor/feeders.hpp"

#include "models/line/floor/buffer.hpp"
#include "models/line/floor/cell.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {

std::vector<Tap> tap_supplies(Picker& taker, Flow::Need need, const std::vector<Pick>& rule) {
  const Section& section = taker.cell.section;
  std::vector<Tap> taps;
  for (const std::uint32_t supply : section.layout.flow.choices(need)) {
    Bay& bay = section.buffer(supply)->bay();
    taps.push_back({&bay, bay.join(taker, rule), section.layout.flow.products_taken(need, supply)});
  }
  return taps;
}

Feeders::Feeders(Picker& taker)
    : section_(taker.cell.section), must_match_(taker.cell.station().details->matches_product) {
  for (const Flow::Need need : section_.layout.flow.needs(taker.cell.index)) {
    const bool is_of_main_term = needs_.empty() && taker.cell.node().from_first_need;
    const std::uint32_t count = need.count - (is_of_main_term ? 1 : 0);
    needs_.push_back(
        {count > 0 ? tap_supplies(taker, need, {}) : std::vector<Tap>(), count, 0, is_of_main_term});
  }
}

bool Feeders::fits(const Tap& tap, std::uint32_t kind, std::uint32_t product) const {
  return tap.offers(kind) && (!must_match_ || product == none || kind == product);
}

bool Feeders::are_ready(const Recipe& recipe, std::uint32_t product) const {
  for (std::uint32_t index = recipe.first_need; index < recipe.end_need; ++index) {
    const Need& need = needs_[index];
    std::uint64_t parts = 0;
    for (const Tap& tap : need.taps) {
      tap.bay->for_first_of_each_kind(tap.view, [&](Bay::Place first) {
        if (fits(tap, first->kind, product)) parts += tap.bay->lot_at(tap.view, first, need.count).parts;
      });
    }
    if (parts < need.count) return false;
  }
  return true;
}

void Feeders::begin(const Recipe& recipe, std::uint32_t product) {
  recipe_ = &recipe;
  product_ = product;
  for (std::uint32_t index = recipe.first_need; index < recipe.end_need; ++index)
    needs_[index].missing = needs_[index].count;
}

bool Feeders::collect() {
  bool is_complete = true;
  for (std::uint32_t index = recipe_->first_need; index < recipe_->end_need; ++index) {
    Need& need = needs_[index];
    while (need.missing > 0 && take_one(need)) --need.missing;
    is_complete = is_complete && need.missing == 0;
  }
  if (is_complete) section_.build_in(collected_);
  return is_complete;
}

bool Feeders::can_collect_more() const {
  bool found = false;
  for (const Need& need : needs_) {
    for (const Tap& tap : need.missing > 0 ? std::span(need.taps) : std::span<const Tap>())
      tap.bay->for_each_part([&](Part part) { found = found || fits(tap, part.product, product_); });
  }
  return found;
}

bool Feeders::take_one(const Need& need) {
  const Tap* from = nullptr;
  Bay::Place oldest;
  for (const Tap& tap : need.taps) {
    tap.bay->for_first_of_each_kind(tap.view, [&](Bay::Place first) {
      if (!fits(tap, first->kind, product_) ||
          (from != nullptr && oldest->waiting.ticket < first->waiting.ticket))
        return;
      from = &tap;
      oldest = first;
    });
  }
  if (from != nullptr)
    section_.collect_feeder(collected_, from->bay->take(from->view, oldest).part, need.is_of_main_term);
  return from != nullptr;
}

}  // namespace simwarp::line
