// Sends parts along their routes.
#pragma once

#include <cstdint>
#include <string_view>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

/// Sends a part whose station is settled.
void ship(Section& section, const Consignment& consignment, const Recipe& next);

class Router {
 public:
  /// `owner` is the station or source that the parts come from.
  Router(Section& section, std::uint32_t owner, std::string_view name);

  /// Moves the part on to the next step that it visits, or past the last.
  void advance(Part& part);

  /// Sends it to that step's station, or out of the plant. Returns the station for which it still blocks its
  /// machine, or `none`. The owner is told when it has moved on.
  std::uint32_t forward(Part part, Micros travel, Note::Kind if_it_may_block = Note::Kind::pass,
                        std::uint32_t fleet = none);

 private:
  Section& section_;
  std::uint32_t owner_;
  Random visits_;
};

}  // namespace simwarp::line
