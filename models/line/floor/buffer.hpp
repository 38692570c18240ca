// The queue of one supply. Behind the parts in its places stand those that still block their machines, so
// that takers need not ask upstream.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Bay;
class Kit;

class Buffer {
 public:
  Buffer(Section& section, std::uint32_t position, const AllStations& stations);
  ~Buffer();
  void connect();
  const Cell* supplier() const { return supplier_; }

  inline void put(Part part);
  bool has_ready_part() const { return ready_ > 0; }
  inline Part take();

  /// At the end of the instant in which a part has come: it can now be taken.
  void line_up();

  /// For the station whose plain input it is: one more machine is free.
  inline void want();

  /// Since when the first part could be taken. Known only in a buffer that is one of a choice.
  Micros ready_since() const { return special_->ready_at[0]; }

  /// A Kit waits, with the ticket of its machine. `link` says which of the Kit's inputs this buffer is.
  void enlist(Kit& kit, std::uint32_t link, std::uint64_t ticket);

  /// Picked stations choose among the ready parts in a bay. The buffer then only counts them.
  Bay& bay();
  /// Once all takers have joined the bay.
  void offer_starting_parts();
  bool has_travelling_parts() const { return ready_ < std::min<std::uint64_t>(parts_.size(), places_); }

  /// Records the buffer's figures, and returns how many parts it holds.
  std::uint64_t report();

 private:
  class Conveyor;

  struct Waiter {
    std::uint64_t ticket;
    std::uint32_t link;
    Kit* kit;
  };

  /// What a link from one station straight to the next can do without.
  struct Special {
    bool is_plain_input = false;
    bool is_timed = false;
    bool is_contested = false;  // the order of an instant's events could decide who gets a part
    std::uint32_t lining_up = 0;
    Fifo<Micros> ready_at;  // for each part, if timed; `never` for one that is not yet on the conveyor
    std::unique_ptr<Conveyor> conveyor;
    std::vector<Waiter> waiters;  // a heap, with the oldest ticket on top
    std::unique_ptr<Bay> bay;
    Micros last_empty = 0;
  };

  std::uint32_t supply() const { return section_.layout.plant.folds.station_at(position_); }
  inline void account();
  inline void tell_supplier();
  inline void hand_over(Part part);
  void hand_over_elsewhere(Part part);
  void fill_at_start(const AllStations& stations);
  void time_new_part();
  void time_after_take();
  void offer_ready_part();

  Section& section_;
  [[no_unique_address]] Fifo<Part> parts_;
  std::uint32_t wanted_ = 0;     // by the free machines of the plain taker
  Cell* plain_taker_ = nullptr;  // these two are null if they are in another section
  Cell* supplier_ = nullptr;
  std::unique_ptr<Special> special_;
  double area_ = 0;
  Micros accounted_to_;
  std::uint32_t ready_ = 0;  // the parts at the front that can be taken
  std::uint32_t places_ = unlimited;
  std::uint32_t peak_ = 0;
  std::uint32_t position_;
};

}  // namespace simwarp::line
