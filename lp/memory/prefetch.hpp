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

namespace detail {

/// From the line of `first` on.
template <std::size_t Lines>
[[gnu::always_inline]] inline void prefetch_lines(const void* first) {
#pragma GCC unroll 32
  for (std::size_t line = 0; line < Lines; ++line)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + 64 * line));
}

}  // namespace detail
}  // namespace simwarp
