// Draws the times of one purpose at one station, such as the repairs of the press.
#pragma once

#include <array>
#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <span>
#include <string_view>

#include "models/line/floor/descriptions.hpp"

namespace simwarp::line {

/// A stream keyed by seed, replication and the two names, and so the same in any cut and in any changed
/// plant.
Random stream_for(std::string_view owner, std::string_view purpose);

/// `replayed` counts the draws from a law that replays measured times.
Micros draw_from(const Law& law, Random& random, std::uint32_t& replayed);

/// Whether two draws may well be equal. The law may be null.
inline bool can_repeat(const Law* law) {
  return law != nullptr && (law->kind == Distribution::Kind::fixed || law->values);
}

class Variates {
 public:
  /// The law must outlive the run. If it is null, every draw is 0.
  Variates(const Law* law, std::string_view owner, std::string_view purpose);

  Micros draw() { return draw_from(*law_, random_, replayed_); }

  /// Draws another time from the same stream.
  Micros draw(const Law* law);

  /// The same as several draws.
  void fill(std::span<Micros> times);

 private:
  const Law* law_;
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

/// The failures and repairs of a station.
class Wear {
 public:
  Wear(const Failures* its_failures, std::string_view station)
      : failures(its_failures), lives_(stream_for(station, "mtbf")), repairs_(stream_for(station, "mttr")) {}

  Micros draw_life() { return draw_from(*failures->life, lives_, lives_replayed_); }
  Micros draw_repair() { return draw_from(*failures->repair, repairs_, repairs_replayed_); }

  const Failures* const failures;

 private:
  Random lives_, repairs_;
  std::uint32_t lives_replayed_ = 0, repairs_replayed_ = 0;
};

}  // namespace simwarp::line
