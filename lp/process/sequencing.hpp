// The sequencing statements of Simula's SIMULATION.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/process.hpp>
#include <simwarp/detail/lp/process/simset.hpp>
#include <simwarp/detail/lp/process/when.hpp>

namespace simwarp {
namespace detail {
Switch hold_in_general(Time duration);
}

/// The running process. Throws SchedulingError in a handler, a constructor or finish(), where there is none.
Process& current();

/// Simula's `main`. In an LP without a main() it counts as terminated.
Process& main_process();

/// Goes behind all notices up to time() + duration. A negative duration counts as 0.
inline Switch hold(Time duration) {
  using detail::context;
  if (context.running != nullptr && !context.run->trace) [[likely]] {
    const Time now = context.lp->now();
    if (const Time until = now + duration; until > now) [[likely]] {
      context.lp->scheduler->notices.postpone(*context.running, until);
      return Switch(false);
    }
  }
  return detail::hold_in_general(duration);
}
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
