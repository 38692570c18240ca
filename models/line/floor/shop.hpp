// The picked stations and the paced lines of one section. Their machines choose only once all else of an
// instant has happened, so that a part which comes just as a machine is free counts in the choice.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {

class Shop {
 public:
  explicit Shop(Section& section) : section_(section) {}

  void add_station(Cell& cell) { pickers_.push_back(std::make_unique<Picker>(cell)); }
  void connect();

  /// The picker will be asked to serve. The one whose machine has been free longest comes first, and then the
  /// upper row.
  void wake(Picker& picker, Micros free_since);
  void decide();

  void report() const;

 private:
  struct Woken {
    std::pair<Micros, std::uint32_t> turn;
    Picker* picker;
  };

  Section& section_;
  std::vector<std::unique_ptr<Picker>> pickers_;
  std::vector<std::unique_ptr<PacedLine>> lines_;
  std::vector<Woken> woken_;  // a heap
};

}  // namespace simwarp::line
