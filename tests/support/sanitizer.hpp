// For tests of faults that the address sanitizer would catch, or move, before the kernel sees them.
#pragma once

extern "C" [[gnu::weak]] void address_sanitizer_start() __asm__("__asan_init");
extern "C" [[gnu::weak]] void stop_seeking_leaks() __asm__("__lsan_disable");
extern "C" [[gnu::weak]] void resume_seeking_leaks() __asm__("__lsan_enable");

namespace simwarp::testing {

inline bool is_sanitized() { return address_sanitizer_start != nullptr; }

template <class Action>
void excusing_leaks(const Action& action) {
  if (is_sanitized()) stop_seeking_leaks();
  action();
  if (is_sanitized()) resume_seeking_leaks();
}

}  // namespace simwarp::testing
