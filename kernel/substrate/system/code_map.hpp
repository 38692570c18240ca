// Tells, in a signal handler, whose code was running.
#pragma once

namespace simwarp::detail {

/// Must have been called once, outside any handler.
void map_code();

/// Whether the interrupted code can be left for good. `machine` is the handler's context. A fault comes only
/// from touching the caller's data, so more functions are safe then than at any instruction.
bool holds_no_lock(const void* machine, bool after_fault);

}  // namespace simwarp::detail
