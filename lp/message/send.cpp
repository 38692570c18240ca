#include <simwarp/detail/lp/message/send.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <fmt/format.h>

#include <cmath>

namespace simwarp::detail {

std::string fault_of_time(Time time, Time now, Time lookahead) {
  if (std::isnan(time)) return " for a time that is not a number (NaN)";
  if (time == forever) return " for an infinite time";
  if (time < now) return fmt::format(" for time {}, which is in the past", show_time(time));
  if (time >= now + lookahead) return {};
  return fmt::format(" for time {}, inside the declared lookahead of {}", show_time(time),
                     show_time(lookahead));
}

void throw_bad_send(LpId target, Time time) {
  const Run& run = *context.run;
  const std::string fault = target < 0 || target >= run.lps
                                ? fmt::format(", which does not exist (the LPs are 0 to {})", run.lps - 1)
                                : fault_of_time(time, context.lp->now(), run.lookahead);
  throw SchedulingError(fmt::format("a message cannot go to LP {}{}", target, fault));
}

void examine_send(LpId target, Time time, std::uint16_t type) {
  const Lp& lp = *context.lp;
  const Time earliest = lp.now() + (target != lp.id() ? context.run->lookahead : 0);
  if (target < 0 || target >= context.run->lps || !(time >= earliest && time < forever))
    throw_bad_send(target, time);
  trace_send(static_cast<std::uint32_t>(target), time, type);
}

}  // namespace simwarp::detail
