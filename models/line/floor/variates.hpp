// Draws the times of one purpose at one station, such as the repairs of the press.
#pragma once

#include <array>
#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <span>
#include <string_view>

#include "models/line/distribution.hpp"

namespace simwarp::line {

/// A stream keyed by seed, replication and the two names, and so the same in any cut and in any changed
/// plant.
Random stream_for(std::string_view owner, std::string_view purpose);

class Variates {
 public:
  /// The distribution must outlive the run. If it is empty, every draw is 0.
  Variates(const Distribution& time, std::string_view owner, std::string_view purpose);

  Micros draw() { return whole(law_->factor * unscaled()); }

  /// Draws another time from the same stream.
  Micros draw(const Distribution& time);

  /// The same as several draws.
  void fill(std::span<Micros> times);

 private:
  double unscaled();

  const Distribution::Law* law_;
  Random random_;
  std::uint32_t replayed_ = 0;
};

/// For cycle times. Drawn a few at a time, their long chains of arithmetic overlap in the processor.
class BatchedVariates {
 public:
  explicit BatchedVariates(Variates variates) : variates_(variates) {}

  Micros draw() {
    if (used_ == batch_.size()) {
      variates_.fill(batch_);
      used_ = 0;
    }
    return batch_[used_++];
  }

 private:
  std::array<Micros, 6> batch_{};
  std::size_t used_ = batch_.size();
  Variates variates_;
};

}  // namespace simwarp::line
