// A station's access to one bay.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "models/line/floor/bay.hpp"

namespace simwarp::line {

class Tap {
 public:
  /// `only` may be null. `looks_up` says that the taker asks the shelf for certain lots. `supply` is one of
  /// the bay's, or `none` for a queue.
  Tap(Intake& taker, Bay& bay, Sorting sorting, const ProductSet* only, bool looks_up,
      std::uint32_t supply = none);

  std::uint32_t supply() const { return supply_; }
  Bay& bay() const { return *bay_; }
  Shelf* shelf() const { return shelf_ != nullptr ? shelf_ : bay_->plain_shelf(); }
  bool offers(Part part) const { return only_ == nullptr || (*only_)[part.product]; }

  /// Calls `visit(first part, lot or null)` in the taker's order, until that returns false.
  template <class Visit>
  void for_each_offer(Visit visit) const {
    if (bay_->size() == 0) return;
    if (bay_->is_in_line()) return void(visit(bay_->first_in_line().waiting, nullptr));
    shelf()->for_each_lot(
        [&](Lot& lot) { return !offers(lot.first().waiting.part) || visit(lot.first().waiting, &lot); });
  }
  Rank rank_of(const Waiting& waiting) const {
    return shelf_ != nullptr ? shelf_->rank_of(waiting)
                             : Rank{0, 0, 0, 0, static_cast<double>(waiting.ticket)};
  }
  /// The part that would be taken with that lot, which may be null.
  Part first_of(const Lot* lot) const {
    return (lot != nullptr ? lot->first() : bay_->first_in_line()).waiting.part;
  }
  Waiting take(Lot* lot) const { return bay_->take(shelf(), lot); }

  /// Where the bay is shared: its taker has had its turn, and waits with `next` unless that is null.
  void wait_in_turn(const Turn* next);

 private:
  Bay* bay_;
  Shelf* shelf_;
  const ProductSet* only_;
  std::uint32_t supply_;
  Turn enlisted_{};
};

/// Finds the part that has waited longest among the first offers of several taps.
struct OldestOffer {
  bool consider(const Tap& from, const Waiting& first, Lot* its_lot) {
    if (first.ticket < ticket) *this = {&from, its_lot, first.ticket};
    return false;
  }

  const Tap* tap = nullptr;
  Lot* lot = nullptr;
  std::uint64_t ticket = UINT64_MAX;
};

using Taps = boost::container::small_vector<Tap, 1>;

/// One for each bay that can meet the need.
Taps tap_supplies(Intake& taker, Section& section, SharedBays& bays, Flow::Need need, const Sorting& sorting,
                  bool looks_up);

}  // namespace simwarp::line
