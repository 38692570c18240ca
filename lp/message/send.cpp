#include <simwarp/detail/lp/message/send.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>

#include <cmath>

namespace simwarp::detail {

void throw_bad_send(LpId target, Time time) {
  const Run& run = *context.run;
  const Lp& lp = *context.lp;
  std::string fault;
  if (target < 0 || target >= run.lps) {
    fault = fmt::format(", which does not exist (the LPs are 0 to {})", run.lps - 1);
  } else if (std::isnan(time)) {
    fault = " for a time that is not a number (NaN)";
  } else if (time == forever) {
    fault = " for an infinite time";
  } else if (time < lp.now()) {
    fault = fmt::format(" for time {}, which is in the past", show_time(time));
  } else {
    fault = fmt::format(" for time {}, inside the declared lookahead of {}", show_time(time),
                        show_time(run.lookahead));
  }
  throw SchedulingError(fmt::format("a message cannot go to LP {}{}", target, fault));
}

}  // namespace simwarp::detail
