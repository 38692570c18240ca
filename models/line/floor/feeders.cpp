#include "models/line/floor/feeders.hpp"

#include "models/line/floor/cell.hpp"
#include "models/line/floor/sequencer.hpp"

namespace simwarp::line {

Feeders::Feeders(Intake& taker, Cell& cell, SharedBays& bays, Match match) : section_(cell.section) {
  const WholeFlow& flow = cell.section.layout.flow;
  for (const Flow::Need need : flow.needs(cell.position)) {
    const bool is_of_main_term = needs_.empty() && flow.node(cell.position).from_first_need;
    const std::uint32_t count = need.count - (is_of_main_term ? 1 : 0);
    const Match own = match != Match::part || section_.layout.calls.is_matched(need) ? match : Match::nothing;
    const Sorting sorting{.by_setup = own == Match::product, .by_number = own == Match::part};
    needs_.push_back(
        {count > 0 ? tap_supplies(taker, section_, bays, need, sorting, own != Match::nothing) : Taps(),
         count, 0, is_of_main_term, own});
  }
}

template <class Visit>
void Feeders::for_each_offer(const Need& need, const Tap& tap, const Part* main, Visit visit) const {
  if (need.match == Match::nothing || main == nullptr) return tap.for_each_offer(visit);
  Lot* lot =
      need.match == Match::part ? tap.shelf()->find_called(main->number) : tap.shelf()->find(main->product);
  if (lot != nullptr && tap.offers(*main)) visit(lot->first().waiting, lot);
}

std::uint64_t Feeders::count_offered(const Need& need, const Part* main) const {
  std::uint64_t parts = 0;
  for (const Tap& tap : need.taps) {
    for_each_offer(need, tap, main, [&](const Waiting& /*first*/, const Lot* lot) {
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

void Feeders::begin(const Recipe& recipe, const Part* main, bool needs_called_parts) {
  first_need_ = recipe.first_need;
  end_need_ = recipe.end_need;
  if (main != nullptr) main_ = *main;
  for (std::uint32_t index = first_need_; index < end_need_; ++index)
    needs_[index].missing =
        needs_called_parts || needs_[index].match != Match::part ? needs_[index].count : 0;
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

void Feeders::build_in() { section_.census.build_in(collected_); }

bool Feeders::take_one(const Need& need) {
  OldestOffer oldest;
  for (const Tap& tap : need.taps)
    for_each_offer(need, tap, &main_,
                   [&](const Waiting& first, Lot* lot) { return oldest.consider(tap, first, lot); });
  if (oldest.tap == nullptr) return false;
  const Part part = oldest.tap->take(oldest.lot).part;
  section_.census.collect_feeder(collected_, part, need.is_of_main_term);
  if (!section_.layout.sequence.empty())
    call_off(section_, part, section_.layout.flow.index_of(oldest.tap->supply()));
  return true;
}

void Feeders::report(std::uint32_t station) const {
  for (const Need& need : needs_) {
    if (need.match != Match::part || need.missing == 0) continue;
    const Tap& tap = need.taps.front();
    PartWanted wanted{station, tap.supply(), {0, main_.number}, tap.bay().size(), 0};
    tap.for_each_offer([&](const Waiting& first, const Lot* /*lot*/) {
      wanted.first_waiting = first.part.number;
      return false;
    });
    return record(wanted);
  }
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
