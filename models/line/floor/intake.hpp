// The piece of a station that collects parts for its free machines, one machine after another.
#pragma once

#include <cstdint>
#include <memory>

#include "models/line/floor/kit.hpp"
#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Intake {
 public:
  /// A plain intake takes single parts from one buffer that it has to itself. Any other has a Kit.
  static bool is_plain(const Flow& flow, std::uint32_t station) {
    const auto inputs = flow.inputs(station);
    return flow.node(station).from_first_need && !flow.node(station).is_picked &&
           !flow.node(station).gets_rework && inputs.size() == 1 && flow.needs(station).front().count == 1 &&
           flow.takers(inputs.front()).size() == 1;
  }

  Intake(Section& section, std::uint32_t station) : section_(section), station_(station) {}

  void connect() {
    cell_ = section_.cell(station_);
    if (is_plain(section_.layout.flow, station_)) {
      buffer_ = section_.buffer(section_.layout.flow.inputs(station_).front());
    } else {
      kit_ = std::make_unique<Kit>(section_, *this, station_);
    }
  }

  /// One more machine is free.
  inline void want();
  bool is_waiting() const { return waiting_ > 0; }
  /// Sends the first free machine its main part.
  inline void hand_over(Part part);
  void hand_over_rework(Part part) {
    --waiting_;
    section_.post(section_.layout.cells[station_], Note::Kind::load_rework, part);
  }

  Buffer* plain_input() const { return buffer_; }
  Kit& kit() const { return *kit_; }
  /// Returns how many parts it holds.
  std::uint64_t report() const { return kit_ ? kit_->report() : 0; }

 private:
  Section& section_;
  Buffer* buffer_ = nullptr;  // if plain
  Cell* cell_ = nullptr;      // if it is in this section
  std::unique_ptr<Kit> kit_;
  std::uint32_t waiting_ = 0;
  std::uint32_t station_;
};

}  // namespace simwarp::line
