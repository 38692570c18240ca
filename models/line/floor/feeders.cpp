#include "models/line/floor/feeders.hpp"

#include "models/line/floor/cell.hpp"

namespace simwarp::line {

Feeders::Feeders(Intake& taker, Cell& cell, SharedBays& bays, bool must_match)
    : census_(cell.section.census), must_match_(must_match) {
  const WholeFlow& flow = cell.section.layout.flow;
  for (const Flow::Need need : flow.needs(cell.position)) {
    const bool is_of_main_term = needs_.empty() && flow.node(cell.position).from_first_need;
    const std::uint32_t count = need.count - (is_of_main_term ? 1 : 0);
    needs_.push_back(
        {count > 0 ? tap_supplies(taker, cell.section, bays, need, {.by_setup = must_match}, must_match)
                   : Taps(),
         count, 0, is_of_main_term});
  }
}

template <class Visit>
void Feeders::for_each_offer(const Tap& tap, const Part* main, Visit visit) const {
  if (!must_match_ || main == nullptr) return tap.for_each_offer(visit);
  Lot* lot = tap.shelf()->find(main->product);
  if (lot != nullptr && tap.offers(*main)) visit(lot->first().waiting, lot);
}

std::uint64_t Feeders::count_offered(const Need& need, const Part* main) const {
  std::uint64_t parts = 0;
  for (const Tap& tap : need.taps) {
    for_each_offer(tap, main, [&](const Waiting& /*first*/, const Lot* lot) {
      parts += lot != nullptr ? lot->size() : tap.bay().size();
      return parts < need.count;
    });
  }
  return parts;
}

bool Feeders::are_ready(const Recipe& recipe, const Part* main) const {
  return std::all_of(needs_.begin() + recipe.first_need, needs_.begin() + recipe.end_need,
                     [&](const Need& need) { return count_offered(need, main) >= need.count; });
}

void Feeders::begin(const Recipe& recipe, const Part* main) {
  first_need_ = recipe.first_need;
  end_need_ = recipe.end_need;
  if (main != nullptr) main_ = *main;
  for (std::uint32_t index = first_need_; index < end_need_; ++index)
    needs_[index].missing = needs_[index].count;
}

bool Feeders::collect() {
  bool is_complete = true;
  for (std::uint32_t index = first_need_; index < end_need_; ++index) {
    Need& need = needs_[index];
    while (need.missing > 0 && take_one(need)) --need.missing;
    is_complete = is_complete && need.missing == 0;
  }
  return is_complete;
}

void Feeders::build_in() { census_.build_in(collected_); }

bool Feeders::take_one(const Need& need) {
  const Tap* from = nullptr;
  Lot* oldest = nullptr;
  std::uint64_t ticket = UINT64_MAX;
  for (const Tap& tap : need.taps) {
    for_each_offer(tap, &main_, [&](const Waiting& first, Lot* lot) {
      if (first.ticket < ticket) std::tie(from, oldest, ticket) = std::tuple(&tap, lot, first.ticket);
      return false;
    });
  }
  if (from != nullptr) census_.collect_feeder(collected_, from->take(oldest).part, need.is_of_main_term);
  return from != nullptr;
}

void Feeders::wait_in_turn(const Turn* next) {
  for (Need& need : needs_) {
    for (Tap& tap : need.taps) tap.wait_in_turn(need.missing > 0 ? next : nullptr);
  }
}

bool Feeders::can_collect_more() const {
  return std::ranges::any_of(
      needs_, [this](const Need& need) { return need.missing > 0 && count_offered(need, &main_) > 0; });
}

}  // namespace simwarp::line
