// Who is running now. The free functions of the API find their LP here.
#pragma once

#include <cstdint>
#include <utility>

namespace simwarp {
class Link;
class Process;
}  // namespace simwarp

namespace simwarp::detail {

class Heap;
class Lp;
struct HeapAccount;
struct Run;

struct Context {
  Heap* heap;  // where operator new allocates; null for malloc
  Lp* lp;
  Process* running;  // null in a handler, a constructor and finish()
  Run* run;
  const Link* being_created;
  HeapAccount* heaps;
  const void* kept_frame;  // is being destroyed, but the process in it is still referred to
  std::uint8_t poison;     // what a freed block is filled with; 0 for nothing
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

}  // namespace simwarp::detail
