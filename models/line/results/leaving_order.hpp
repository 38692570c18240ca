// Counts the products that leave after none that was released later.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/line/floor/part.hpp"

namespace simwarp::line {

class LeavingOrder {
 public:
  /// By time. Returns whether it is in sequence, as those are that leave together or were there at the start.
  bool add(Serial serial, Micros left) {
    if (std::exchange(now_, left) < left) latest_before_ = latest_;
    latest_ = std::max(latest_, serial);
    return serial == Serial() || serial >= latest_before_;
  }

 private:
  Micros now_ = 0;
  Serial latest_, latest_before_;
};

}  // namespace simwarp::line
