// The planned services of one machine.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/crew_call.hpp"
#include "models/line/floor/machine.hpp"

namespace simwarp::line {

class Upkeep : public Process {
 public:
  Upkeep(Machine& machine, const Station& station);

  /// No operation may begin.
  bool holds_up() const { return is_serving_ || is_due(soonest_); }
  auto is_over() {
    return served_.wait_until([this] { return !holds_up(); });
  }
  void count(std::uint32_t parts) { parts_ += parts; }
  /// The machine has finished an operation or a repair.
  void look();

 private:
  struct Due {
    Micros time = never;
    std::uint64_t parts = UINT64_MAX;
  };
  struct Plan {
    Due next;
    Micros every;
    std::uint32_t after;
  };

  Task body() override;
  bool is_due(Due due) const { return due.time <= time() || due.parts <= parts_; }
  void find_soonest();
  /// Returns which service it is.
  std::size_t take_due_service();

  Due soonest_;
  std::uint64_t parts_ = 0;
  bool is_serving_ = false;
  Machine& machine_;
  CrewCall crew_;
  Condition served_;
  std::vector<Plan> plans_;  // for each service
};

}  // namespace simwarp::line
