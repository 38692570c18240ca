// What a rollback hands back to the engine.
#pragma once

#include <simwarp/detail/lp/event/event.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

/// A message as its sender logged it, without a long payload.
struct Sent {
  Event message;
  std::uint32_t depth;  // of the step

  /// By this point a repeat of the step would have sent it again.
  Stamp deadline() const { return {message.key.sent_at, depth + 1}; }
};

struct Undone {
  std::vector<Event> inputs;  // to be pending again
  std::vector<Sent> sent;     // the earliest is last
  std::uint64_t steps = 0;
  std::uint64_t coasted = 0;
};

}  // namespace simwarp::detail
