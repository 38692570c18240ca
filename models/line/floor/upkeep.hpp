// The planned services of one machine.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/crew_call.hpp"
#include "models/line/floor/tooling.hpp"

namespace simwarp::line {

class ShopMachine;

class Upkeep : public Process {
 public:
  /// `number` counts the machines of the station, for staggering.
  Upkeep(ShopMachine& machine, Tooling& tooling, std::uint32_t number);

  /// No operation may begin.
  bool holds_up() const { return is_serving_ || is_due(soonest_); }
  void count(std::uint32_t parts) { parts_ += parts; }
  /// The machine has finished an operation or a repair.
  void look();

 private:
  struct Due {
    Micros time = never;
    std::uint64_t parts = UINT64_MAX;
  };

  Task body() override;
  bool is_due(Due due) const { return due.time <= time() || due.parts <= parts_; }
  void find_soonest();

  Due soonest_;
  std::uint64_t parts_ = 0;
  bool is_serving_ = false;
  ShopMachine& machine_;
  Tooling& tooling_;
  CrewCall crew_;
  std::vector<Due> dues_;  // for each service
};

}  // namespace simwarp::line
