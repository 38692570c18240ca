// Chooses among the stations of a step, which all lie in its section. It also sees every other part that sets
// out for one of them, so it knows their loads, and parts come to them in one order.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Dispatcher {
 public:
  explicit Dispatcher(Section& section) : section_(section) {}

  /// Keeps it for the end of the instant.
  void add(const Consignment& consignment);
  void dispatch(std::uint32_t slot);

 private:
  struct Chooser {
    Random random;
    std::uint64_t turns = 0;
  };

  std::uint32_t choose(StepRow row);
  std::uint32_t least_loaded(StepRow row) const;
  Chooser& chooser_of(StepRow row);

  Section& section_;
  std::vector<Consignment> waiting_;  // by slot
  std::size_t dispatched_ = 0;
  std::map<std::size_t, Chooser> choosers_;  // by first step
};

}  // namespace simwarp::line
