// Asks the processor for memory that will be needed soon.
#pragma once

#include <cstdint>

namespace simwarp::detail {

/// Any address will do. This and its callers must be inlined, or GCC drops them as functions without effect.
[[gnu::always_inline]] inline void prefetch_lines(const void* first, unsigned lines) {
  for (unsigned line = 0; line < lines; ++line) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + 64 * line));
  }
}

}  // namespace simwarp::detail
