#include <simwarp/detail/lp/waiting/waitable.hpp>

#include <algorithm>
#include <cmath>

namespace simwarp::detail {

Time end_of_duration(Time duration) {
  if (std::isnan(duration)) throw SchedulingError("a time-out is not a number (NaN)");
  return context.lp->now() + std::max<Time>(duration, 0);
}

std::string describe_limits(std::string wait, Time deadline, bool is_interruptible) {
  if (deadline < forever) wait += ", or time " + show_time(deadline);
  if (is_interruptible) wait += ", or an interrupt";
  return wait;
}

}  // namespace simwarp::detail
