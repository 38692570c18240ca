// Collects all that one operation takes: from raw, from several buffers, or from buffers that others take
// from too.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "models/line/floor/gate.hpp"
#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Kit {
 public:
  Kit(Section& section, std::uint32_t station);

  std::uint32_t station() const { return station_; }
  /// Whether the order of an instant's events could decide what it gets. It then collects only at their end.
  bool has_choice() const { return has_choice_; }

  void add_machine();
  /// Of the free machines.
  void count_down(int change);
  void collect();
  /// A part that comes back goes to the next free machine; what has been collected waits for the one after.
  void add_rework(Part part);
  void pallet_granted();

  /// The buffer of input `link` has a part for the machine with `ticket`, which may have been served since.
  void call(std::uint32_t link, std::uint64_t ticket);

  /// Records what the kit lacks, and returns how many parts it holds.
  std::uint64_t report() const;

 private:
  struct Input {
    Buffer* buffer;
    std::uint32_t term;
  };
  struct Term {
    std::uint32_t count, missing;
    /// A heap of the inputs that have not enlisted, each with a time that its first part was not ready
    /// before.
    std::vector<std::pair<Micros, std::uint32_t>> open;
  };

  bool may_take();
  bool collect_raw();
  bool collect(Term& term);
  void add(Part part, bool is_of_main_term);

  Section& section_;
  Cell* cell_;  // if it is in this section
  std::vector<Term> terms_;
  std::vector<Input> inputs_;
  std::unique_ptr<Gate> raw_;
  Fifo<std::uint64_t> tickets_;  // of the free machines
  Fifo<Part> reworks_;
  Part main_{};
  FeederParts others_;
  const Shift* shift_ = nullptr;  // if others take from its supplies while it is off
  Micros alarm_at_ = 0;
  std::int64_t machines_down_ = 0;
  std::uint32_t station_;
  bool has_choice_;
  bool has_main_ = false;
  bool needs_pallet_;
  bool awaits_pallet_ = false;
};

}  // namespace simwarp::line
