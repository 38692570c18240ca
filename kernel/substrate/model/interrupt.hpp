// Stopping runs from outside.
#pragma once

namespace simwarp {

/// Asks the present run, and every later one, to stop at a committed time with partial results. Under Time
/// Warp one rank's call is enough for a run, and it is safe in a signal handler.
void interrupt() noexcept;

/// Whether this process has been asked to stop.
bool interrupted() noexcept;

/// Withdraws this process's request.
void clear_interrupt() noexcept;

}  // namespace simwarp
