// Failures and repairs. They have a process of their own, since a machine that is down is still loaded and
// unloaded.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/units.hpp"

namespace simwarp::line {

class Machine;
class Section;

class Breakdown : public Process {
 public:
  Breakdown(Section& section, std::uint32_t slot) : section_(section), slot_(slot) {}

  /// On the working clock: the machine fails now. After the repair the section gets this process back.
  void repair(Machine& machine);
  /// On the calendar clock: this process stays with the machine, and makes it fail again and again.
  void follow(Machine& machine, Micros first_failure);

  /// The repair crew has come.
  void served();
  void report() const;

 private:
  Task body() override;

  Section& section_;
  Machine* machine_ = nullptr;
  Micros crew_called_ = never;  // while it waits for the crew
  std::uint32_t slot_;
};

}  // namespace simwarp::line
