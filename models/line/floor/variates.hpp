// Draws the times of one purpose at one station, such as the repairs of the press.
#pragma once

#include <array>
#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <span>
#include <string_view>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// A stream keyed by seed, replication and the two names, and so the same in any cut and in any changed
/// plant.
Random stream_for(std::string_view owner, std::string_view purpose);

/// `replayed` counts the draws from a law that replays measured times.
Micros draw_from(const Distribution::Law& law, Random& random, std::uint32_t& replayed);

class Variates {
 public:
  /// The distribution must outlive the run. If it is empty, every draw is 0.
  Variates(const Distribution& time, std::string_view owner, std::string_view purpose);

  Micros draw() { return draw_from(*law_, random_, replayed_); }

  /// Draws another time from the same stream.
  Micros draw(const Distribution& time);

  /// The same as several draws.
  void fill(std::span<Micros> times);

 private:
  const Distribution::Law* law_;
  Random random_;
  std::uint32_t replayed_ = 0;
};

/// For cycle times. Drawn a few at a time, their long chains of arithmetic overlap in the processor.
class BatchedVariates {
 public:
  explicit BatchedVariates(Variates variates) : variates_(variates) {}

  Micros draw() {
    if (used_ == batch_size) {
      variates_.fill(batch_);
      used_ = 0;
    }
    return batch_[used_++];
  }

 private:
  static constexpr std::uint32_t batch_size = 4;

  std::array<Micros, batch_size> batch_{};
  [[no_unique_address]] Variates variates_;
  std::uint32_t used_ = batch_size;
};

/// The failures and repairs of a station. They are rare, so it keeps no more than their streams.
class Wear {
 public:
  explicit Wear(const Station& station)
      : lives_(stream_for(station.name, "mtbf")), repairs_(stream_for(station.name, "mttr")) {}

  Micros draw_life(const Station& station) { return draw_from(*station.mtbf.law(), lives_, lives_replayed_); }
  Micros draw_repair(const Station& station) {
    return draw_from(*station.mttr.law(), repairs_, repairs_replayed_);
  }

 private:
  Random lives_, repairs_;
  std::uint32_t lives_replayed_ = 0, repairs_replayed_ = 0;
};

}  // namespace simwarp::line
