// Who is running now. The free functions of the API find their LP here.
#pragma once

#include <simwarp/lp/message/outbox.hpp>
#include <simwarp/lp/time.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace simwarp {
class Link;
class Process;
}  // namespace simwarp

namespace simwarp::detail {

class Heap;
class Lp;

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

  bool is_constructing = false;
  std::size_t heap_bytes = 0;
  Outbox outbox;
};

struct Context {
  Heap* heap;  // where operator new allocates; null for malloc
  Lp* lp;
  Process* running;  // null in a handler, a constructor and finish()
  Run* run;
  const Link* being_created;
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Context context{};

/// While one exists, allocations outlive the step and are not undone.
class OutsideHeap {
 public:
  OutsideHeap() : heap_(std::exchange(context.heap, nullptr)) { fence(); }
  ~OutsideHeap() {
    fence();
    context.heap = heap_;
  }
  OutsideHeap(const OutsideHeap&) = delete;
  OutsideHeap& operator=(const OutsideHeap&) = delete;

  /// Compilers may assume that operator new reads no variable of ours, and drop or move the switch.
  static void fence() { __asm__ volatile("" ::: "memory"); }

 private:
  Heap* heap_;
};

[[noreturn]] void throw_outside_lp();

inline Lp& running_lp() {
  if (context.lp == nullptr) [[unlikely]]
    throw_outside_lp();
  return *context.lp;
}

}  // namespace simwarp::detail
