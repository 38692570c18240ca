// The planned services of one machine.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/crew_call.hpp"
#include "models/line/shop/tooling.hpp"

namespace simwarp::line {

class ShopMachine;

class Upkeep : public Process {
 public:
  /// `number` counts the machines of the station, for staggering.
  Upkeep(ShopMachine& machine, Tooling& tooling, std::uint32_t number);

  /// No operation may begin.
  bool holds_up() const { return is_serving_ || first_due() != none; }
  void count(std::uint32_t parts);
  /// The machine has finished an operation or a repair.
  void look();

 private:
  struct Plan {
    const Service* service;
    Micros due;
    std::uint64_t parts;  // since the last
  };

  Task body() override;
  std::uint32_t first_due() const;

  ShopMachine& machine_;
  Tooling& tooling_;
  CrewCall crew_;
  std::vector<Plan> plans_;
  bool is_serving_ = false;
};

}  // namespace simwarp::line
