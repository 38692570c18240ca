// Large blocks of raw memory for the kernel's queues and logs.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace simwarp::detail {

inline constexpr std::size_t huge_page_size = std::size_t{2} << 20;

using Slab = std::unique_ptr<void, void (*)(void*)>;

/// Uninitialised and on a cache line; on huge pages if it fills one.
inline Slab allocate_slab(std::size_t bytes) {
  const bool huge = bytes >= huge_page_size;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? huge_page_size : 64, bytes) != 0) throw std::bad_alloc();
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, std::free};
}

}  // namespace simwarp::detail
