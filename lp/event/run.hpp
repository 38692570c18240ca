// The run that an LP is part of.
#pragma once

#include <simwarp/detail/lp/event/outbox.hpp>
#include <simwarp/detail/lp/memory/context.hpp>

#include <cstdint>

namespace simwarp::detail {

/// What all the LPs of one engine share.
struct Run {
  LpId lps = 0;
  Time warmup = 0;
  Time lookahead = 0;
  double time_scale = 1;
  std::uint64_t seed = 1;
  std::uint64_t replication = 0;
  bool system_allocator = false;
  bool trace = false;

  HeapAccount heaps;
  Outbox outbox;
};

}  // namespace simwarp::detail
