// Memory for work that differs from rank to rank, such as reading a share of the input.
#pragma once

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

namespace simwarp {

/// While one exists, what this thread allocates is part of no LP, and shifts none of the input that LPs point
/// to. An LP may use one for a cache of input, if it changes that only within one, and keeps only copies.
class ScratchMemory {
 public:
  ScratchMemory();
  ~ScratchMemory();
  ScratchMemory(const ScratchMemory&) = delete;
  ScratchMemory& operator=(const ScratchMemory&) = delete;

 private:
  bool is_in_lp_ = detail::context.heap != nullptr;
  detail::OutsideHeap outside_;
  detail::InputArena::Phase phase_before_;
  bool used_run_arena_;
};

}  // namespace simwarp
