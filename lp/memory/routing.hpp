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

/// Function-local ones, by this thread.
std::size_t statics_built();

/// Those with a destructor that this thread has built with no guard, and so in the heap of an LP.
std::size_t statics_built_in_heaps();

}  // namespace simwarp::detail
