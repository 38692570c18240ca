// The queue of one supply. Behind the parts in its places stand those that still block their machines, so
// that takers need not ask upstream.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>

#include "models/line/floor/chain.hpp"
#include "models/line/floor/conveyor.hpp"
#include "models/line/floor/orphans.hpp"
#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Bay;

class Buffer {
 public:
  Buffer(Section& section, std::uint32_t position, const StationSource& stations);
  ~Buffer();

  // Its takers say one of these.
  void serve_only(Cell& taker) { plain_taker_ = &taker; }
  /// Ready parts then wait in the bay, and the buffer only counts them. `is_contested` says that the order of
  /// an instant's events could decide who gets one.
  void serve(std::shared_ptr<Bay> bay, bool is_contested);
  Bay* bay() const { return special_ ? special_->bay.get() : nullptr; }
  /// Once they all have.
  void connect();

  const Cell* supplier() const { return supplier_; }

  inline void put(Part part);
  bool has_ready_part() const { return ready_ > 0; }
  inline Part take();
  /// For the station whose plain input it is: one more machine is free.
  inline void want();

  /// One more part has come to the end.
  void offer_ready_part();
  /// It can now be taken.
  void line_up();
  bool has_travelling_parts() const {
    return !is_held_up() && ready_ < std::min<std::uint64_t>(parts_.size(), places_);
  }
  bool is_endless() const { return places_ == unlimited; }
  /// No more parts can come to its end before one is taken.
  bool is_full() const { return is_held_up() || (ready_ > 0 && ready_ >= places_ && !special_->chain); }
  void cancel(const Cancellation& cancellation, std::uint32_t count);

  /// Records the buffer's figures, and returns how many parts it holds.
  std::uint64_t report();

 private:
  /// What a link from one station straight to the next can do without.
  struct Special {
    bool is_contested = false;
    bool is_charted = false;
    std::unique_ptr<Conveyor> conveyor;
    std::unique_ptr<Chain> chain;  // in its place; the buffer's places are then those that are taken
    std::unique_ptr<Orphans> orphans;
    std::shared_ptr<Bay> bay;
    const ProductSet* leaving = nullptr;  // they skip all the stations behind it
    Micros last_empty = 0;
  };

  Special& special();
  inline void account();
  inline void tell_supplier();
  inline void hand_over(Part part);
  void note_new_part();
  void note_take();
  void load_chain();
  bool is_held_up() const { return special_ && special_->chain && special_->chain->stands(); }
  void chart() const;
  void note_at_end(Part part);

  Section& section_;
  [[no_unique_address]] Fifo<Part> parts_;
  std::uint32_t wanted_ = 0;  // by the free machines of the plain taker
  Cell* plain_taker_ = nullptr;
  Cell* supplier_ = nullptr;  // null if it is in another section
  std::unique_ptr<Special> special_;
  double area_ = 0;
  Micros accounted_to_;
  std::uint32_t ready_ = 0;  // the parts at the front that can be taken
  std::uint32_t places_ = unlimited;
  std::uint32_t peak_ = 0;
  std::uint32_t position_ : 24;
  std::uint32_t holds_products_ : 1 = 0;  // at the end
};

}  // namespace simwarp::line
