// The run that an LP is part of.
#pragma once

#include <simwarp/detail/lp/event/outbox.hpp>
#include <simwarp/detail/lp/event/stream_counts.hpp>
#include <simwarp/detail/lp/event/trace_scope.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/heap_map.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>

namespace simwarp::detail {

/// The name of a statistic that a constructor has made. LPs keep only its hash, as their constructors run on
/// every rank that they come to.
struct SharedName {
  std::string text;
  std::uint32_t lp = 0;  // the last that used it, and for which kind
  std::uint8_t kind = 0;
};

/// What all the LPs of one engine share.
struct Run {
  void trace_within(TraceScope scope) {
    trace_scope = std::move(scope);
    trace = !trace_scope.is_empty();
    untraced_lps = trace ? 0 : lps;
  }

  LpId lps = 0;
  LpId untraced_lps = 0;  // a send to any other takes the slow way, so one check serves for errors and traces
  Time end = forever;
  Time warmup = 0;
  Time series_interval = 0;
  Time lookahead = 0;
  double time_scale = 1;
  std::uint64_t seed = 1;
  std::uint64_t replication = 0;
  bool system_allocator = false;
  bool trace = false;

  /// Is told of the target of a message with no delay, which may well take the next step.
  void (*foresee)(void* engine, std::uint32_t lp) = nullptr;
  void* engine = nullptr;

  std::unordered_map<std::uint64_t, SharedName> statistic_names;
  ConstructorStreams streams_of_constructors;
  HeapAccount heaps;
  Outbox outbox;

  TraceScope trace_scope;
  std::unordered_map<const void*, std::string> function_names;
  const Event* const* message_of_step = nullptr;  // for the report of a crash
};

}  // namespace simwarp::detail
