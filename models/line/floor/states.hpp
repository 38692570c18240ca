// What a machine is doing, and where the parts are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simwarp::line {

/// In the order of precedence: a machine is in the first state that applies. But `service` comes after
/// `down`.
enum class State : std::uint8_t { off_shift, down, blocked, starved, no_worker, setup, busy, service };
inline constexpr std::size_t state_count = 8;

/// A part, as users know it.
struct PartName {
  std::uint64_t number = 0;  // 0 for no part
  std::uint32_t product = 0;
  std::uint32_t order = UINT32_MAX;  // among the orders of all sources; the largest value for none

  bool operator==(const PartName&) const = default;
};

/// What a machine waits for, where its state and the flow cannot tell.
struct Awaited {
  enum class Kind : std::uint32_t { nothing, stock, carrier, station };

  Kind kind = Kind::nothing;
  std::uint32_t index = 0;

  bool operator==(const Awaited&) const = default;
};

/// Times are seconds.
struct StateInterval {
  std::uint32_t station = 0, machine = 0;
  State state = State::starved;
  double start = 0, end = 0;              // within the recorded stretch
  double whole_start = 0, whole_end = 0;  // beyond its edges too
  PartName part;
  Awaited awaited;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& station& machine& state& start& end& whole_start& whole_end;
    archive& part.number& part.product& part.order& awaited.kind& awaited.index;
  }
};

/// From `time` on, in seconds, so many parts are in the buffer after a station, or in the queue before it.
struct LevelChange {
  std::uint32_t station = 0, parts = 0;
  double time = 0;
  bool is_queue = false;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& station& parts& time& is_queue;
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
