// The picked stations and the paced lines of one section. Their machines choose only once all else of an
// instant has happened, so that a part which comes just as a machine is free counts in the choice.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/line/shop/paced_line.hpp"
#include "models/line/shop/picker.hpp"

namespace simwarp::line {

class Shop {
 public:
  explicit Shop(Section& section) : section_(section) {}

  void add_station(Cell& cell) { pickers_.push_back(std::make_unique<Picker>(cell)); }
  void connect();

  /// The picker will be asked to serve. Those with the oldest tickets come first.
  void wake(Picker& picker, std::uint64_t ticket);
  void decide(Note::Kind stage);

  void report() const;

 private:
  struct Woken {
    std::uint64_t ticket;
    Picker* picker;
  };

  Section& section_;
  std::vector<std::unique_ptr<Picker>> pickers_;
  std::vector<std::unique_ptr<PacedLine>> lines_;
  std::vector<Woken> woken_;  // a heap
  bool will_decide_ = false;
};

}  // namespace simwarp::line
