// What a machine is doing, and where the parts are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simwarp::line {

/// In the order of precedence: a machine is in the first state that applies. But `service` comes after
/// `down`.
enum class State : std::uint8_t { off_shift, down, blocked, starved, no_worker, setup, busy, service };
inline constexpr std::size_t state_count = 8;

struct StateInterval {
  std::uint32_t station = 0, machine = 0;
  State state = State::starved;
  double start = 0, end = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& station& machine& state& start& end;
  }
};

/// Every part since time 0, feeder parts too: in = out + scrapped + built_in + inside.
struct Balance {
  std::uint64_t in = 0, out = 0, scrapped = 0, built_in = 0, inside = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& in& out& scrapped& built_in& inside;
  }
};

}  // namespace simwarp::line
