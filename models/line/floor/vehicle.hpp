// One vehicle. It brings bins on a tour, or carries one part.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <string>
#include <vector>

#include "models/line/floor/parking.hpp"
#include "models/line/floor/part.hpp"

namespace simwarp::line {

class Depot;

class Vehicle : public Process, public Mover {
 public:
  enum class Duty : std::uint8_t { loaded, empty, down, idle };

  explicit Vehicle(Depot& depot);

  /// `stocks` has an entry for each bin.
  void go_on_tour(std::vector<std::uint32_t> stocks);
  void fetch(Part part, std::uint32_t from);

  void enter(Duty duty);
  Duty duty() const { return duty_; }
  Part part() const { return part_; }

 private:
  Task body() override;
  std::string name() const override;
  Task tour();
  Task drive(std::uint32_t to, Duty duty);
  /// With pauses for failures and for time off shift.
  Task spend(Micros span, Duty duty);

  Depot& depot_;
  std::vector<std::uint32_t> bins_;  // by stock, with the first to be put down last
  Part part_{};
  std::uint32_t from_ = none;
  Micros life_;  // working time to the next failure
  Duty duty_ = Duty::idle;
  Micros since_ = 0;
};

}  // namespace simwarp::line
