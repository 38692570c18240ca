// Sends the C++ runtime's allocations to the heap of the running LP.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace simwarp::detail {

/// Whether this program's operator new is ours. Calling it also makes the linker keep the replacements.
bool allocations_are_routed();

/// A function-local static that an LP was the first to reach. Another process may not have built it yet.
struct LateStatic {
  const void* guard;
  std::optional<std::uint32_t> constructor;  // of which LP, if it was no step
};

/// In the order in which they were reached.
std::span<const LateStatic> late_statics();

/// Whether this thread is running the constructor of one.
bool is_building_static();

/// For statics and thread_locals that LPs have built, and that are put back as they were before: the
/// destructors that were registered after the first `kept` will not run.
std::size_t late_destructors();
void cancel_late_destructors(std::size_t kept);

/// Function-local ones, by this thread.
std::size_t statics_built();

/// Those with a destructor that this thread has built with no guard, and so in the heap of an LP.
std::size_t statics_built_in_heaps();

}  // namespace simwarp::detail
