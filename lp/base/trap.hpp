// What a model may do, but seldom means to. Each gets one warning a run.
#pragma once

#include <cstdint>

namespace simwarp::detail {

enum class Trap : std::uint16_t {
  processes_cut_off,
  repeated_stream,
  record_without_taker,
  pointer_in_message,
  pointer_into_lp,
};

}  // namespace simwarp::detail
