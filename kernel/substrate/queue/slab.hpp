// Large blocks of raw memory for the kernel's queues and logs.
#pragma once

#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace simwarp::detail {

inline constexpr std::size_t huge_page_size = std::size_t{2} << 20;

using Slab = std::unique_ptr<void, void (*)(void*)>;

/// Uninitialised and on a cache line; on huge pages if it fills one.
inline Slab allocate_slab(std::size_t bytes) {
  const bool huge = bytes >= huge_page_size;
  void* const memory = RunArena::allocate(bytes, huge ? huge_page_size : 64);
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, RunArena::deallocate};
}

}  // namespace simwarp::detail
