// Sends parts along their routes.
#pragma once

#include <cstdint>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

/// Whether the part has a step still to do.
inline bool is_on_route(const Layout& layout, Part part) {
  return part.step > 0 && part.step <= layout.plant.products[part.product].route.size();
}

/// That step, among all steps.
inline std::uint32_t step_of(const Layout& layout, Part part) {
  return layout.flow.first_step(part.product) + static_cast<std::uint32_t>(part.step) - 1;
}

class Router {
 public:
  /// `owner` is the station or source that the parts come from.
  Router(Section& section, std::uint32_t owner);

  /// Moves the part on to the next step that it visits, or past the last.
  void advance(Part& part);

  /// Sends it to that step's station, or out of the plant. True if it still blocks its machine, whose
  /// station will be told when it has moved on.
  bool forward(Part part, Micros travel, bool is_on_machine);

 private:
  Section& section_;
  Random visits_;
  std::uint32_t owner_;
};

}  // namespace simwarp::line
