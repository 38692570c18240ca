// For tests of faults that the address sanitizer would catch, or move, before the kernel sees them.
#pragma once

extern "C" [[gnu::weak]] void address_sanitizer_start() __asm__("__asan_init");

namespace simwarp::testing {

inline bool is_sanitized() { return address_sanitizer_start != nullptr; }

}  // namespace simwarp::testing
