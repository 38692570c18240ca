// The sequencing statements of Simula's SIMULATION.
#pragma once

#include <simwarp/lp/process/process.hpp>
#include <simwarp/lp/process/when.hpp>
#include <simwarp/lp/simset.hpp>
#include <simwarp/lp/time.hpp>

namespace simwarp {

/// The running process. Throws SchedulingError in a handler, a constructor or finish(), where there is none.
Process& current();

/// Simula's `main`. In an LP without a main() it counts as terminated.
Process& main_process();

/// Goes behind all notices up to time() + duration. A negative duration counts as 0.
Switch hold(Time duration);
Switch passivate();

/// Goes last in `queue`, and passivates.
template <class T>
Switch wait(Head<T>& queue) {
  current().into(queue);
  return passivate();
}

/// Removes the notice of a process, if it has one.
Switch cancel(detail::ProcessArgument process);

/// Gives an idle process a notice. It does nothing to one that is scheduled, terminated or none.
Switch activate(detail::ProcessArgument process, When when = direct);

/// The same, but a scheduled process is moved.
Switch reactivate(detail::ProcessArgument process, When when = direct);

/// The forms of activate, reactivate and cancel that never suspend the caller, for handlers, constructors and
/// plain functions. What would go ahead of the running process goes right behind it.
void schedule(detail::ProcessArgument process, When when = delay(0));
void reschedule(detail::ProcessArgument process, When when = delay(0));
void unschedule(detail::ProcessArgument process);

}  // namespace simwarp
