// Asks the processor for memory that will be needed soon.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simwarp {

/// For Process::prefetch. Any address will do, null too. GCC drops a function that only prefetches unless it
/// is virtual or inlined.
[[gnu::always_inline]] inline void prefetch_bytes(const void* first, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  for (std::size_t offset = 0; offset + 1 < bytes; offset += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(address + offset));
  }
  __builtin_prefetch(reinterpret_cast<const void*>(address + bytes - 1));
}

}  // namespace simwarp
