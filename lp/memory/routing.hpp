// Sends the C++ runtime's allocations to the heap of the running LP.
#pragma once

namespace simwarp::detail {

/// Whether this program's operator new is ours. Calling it also makes the linker keep the replacements.
bool allocations_are_routed();

}  // namespace simwarp::detail
