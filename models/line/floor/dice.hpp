// Draws the times of one purpose at one station, such as the repairs of the press.
#pragma once

#include <cmath>
#include <cstdint>
#include <simwarp/lp/drawing/random.hpp>
#include <string_view>

#include "models/line/distribution.hpp"

namespace simwarp::line {

/// A stream keyed by seed, replication and the two names, and so the same in any cut and in any changed
/// plant.
Random stream_for(std::string_view owner, std::string_view purpose);

class Dice {
 public:
  /// The distribution must outlive the run. If it is empty, every draw is 0.
  Dice(const Distribution& time, std::string_view owner, std::string_view purpose);

  Micros draw() { return whole(law_->factor * unscaled()); }

 private:
  double unscaled();

  const Distribution::Law* law_;
  Random random_;
  std::uint32_t replayed_ = 0;
};

}  // namespace simwarp::line
