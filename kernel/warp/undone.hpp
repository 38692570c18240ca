// What a rollback hands back to the engine.
#pragma once

#include <simwarp/lp/message/event.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

struct Undone {
  void cancel(const Key& key, std::uint32_t edition) {
    anti_messages.push_back({key, edition - 1, 0, 0, {}});
  }

  std::vector<Event> inputs;  // to be pending again
  std::vector<Event> anti_messages;
  std::uint64_t steps = 0;
  std::uint64_t replayed = 0;
  std::uint64_t restored_bytes = 0;
};

}  // namespace simwarp::detail
