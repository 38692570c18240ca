// Failures and repairs. They have a process of their own, since a machine that is down is still loaded and
// unloaded.
#pragma once

#include <memory>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/crew_call.hpp"
#include "models/line/plant/limits.hpp"

namespace simwarp::line {

class Machine;

class Breakdown : public Process {
 public:
  /// On the working clock: the machine fails now. After the repair the section gets this process back.
  void repair(Machine& machine);
  /// On the calendar clock: this process stays with the machine, and makes it fail again and again.
  void follow(Machine& machine, Micros first_failure);

  void report() const;

 private:
  Task body() override;

  Machine* machine_ = nullptr;
  std::unique_ptr<CrewCall> crew_;  // made when first needed
};

}  // namespace simwarp::line
