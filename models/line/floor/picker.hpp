// Chooses a station's next main part by its rule, among all that wait for it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "models/line/floor/queue.hpp"
#include "models/line/floor/sequencer.hpp"
#include "models/line/floor/tap.hpp"

namespace simwarp::line {

class Cell;
class Feeders;

class Picker {
 public:
  /// What a part is wanted for.
  struct Wish {
    const Machine& machine;
    Micros free_since;
    const Recipe* batch;     // that it is to join, if there is one
    const Feeders* feeders;  // if they must be there too
  };
  struct Choice {
    const Tap* tap = nullptr;  // null if there is none
    Lot* lot = nullptr;
    Micros look_again = never;  // when a part that waits for its batch to fill may have waited long enough
  };

  Picker(Intake& intake, Cell& cell, const Station& station);
  void connect(Intake& intake, SharedBays& bays);

  /// Null off the routes, unless it has places in which to restore the sequence.
  Queue* queue() const { return queue_.get(); }
  bool has_parts() const {
    return std::ranges::any_of(taps_, [](const Tap& tap) { return tap.bay().size() > 0; });
  }
  bool has_part_to_take() const;
  bool has_batch_steps() const { return has_batch_steps_; }
  bool prefers_same_product() const { return place_of_setup_ != none && !avoids_same_product_; }

  Choice choose(const Wish& wish) const;
  Waiting take(const Choice& choice) const;

  /// Null unless it picks by sequence.
  Sequencer* sequencer() const { return sorter_ ? &sorter_->sequencer : nullptr; }
  // Such places off the routes fill up from the buffers before them, whatever the machines do.
  bool has_inlets() const { return sorter_ && !sorter_->inlets.empty(); }
  bool can_draw_in() const { return has_inlets() && !queue_->is_full(); }
  void draw_in(const Turn& turn);
  /// No part that may come can make it go on, but the one that is next in sequence.
  bool depends_on_one_part() const;
  /// If it has parts, and waits for another that is next in sequence.
  std::optional<PartWanted> wanted() const;

  /// See Tap.
  void wait_in_turn(const Turn* next);

 private:
  class Search;

  struct Sorter {
    Sequencer sequencer;
    Taps inlets;
  };

  void look_at_recipe(const Recipe& own, const Station& station);
  void look_at_steps();
  Choice search(const Wish& wish) const;
  Waiting take_from(const Tap& tap, Lot* lot) const;
  bool may_take(Part part) const;

  Taps taps_;
  std::unique_ptr<Sorter> sorter_;
  std::unique_ptr<Queue> queue_;
  bool has_batch_steps_ = false;
  bool avoids_same_product_ = false;
  bool has_free_changes_ = false;        // in a matrix
  std::uint32_t place_of_setup_ = none;  // in the rule
  Micros shortest_batch_wait_ = never;
  Cell& cell_;
  Sorting sorting_;
};

}  // namespace simwarp::line
