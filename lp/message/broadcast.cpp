#include <simwarp/detail/lp/message/broadcast.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

namespace simwarp::detail {

void post_to_all(Moment moment, std::uint16_t type, std::string_view payload) {
  Lp& lp = running_lp();
  Run& run = *context.run;
  const Time time = moment.resolve(lp.now()) + 0.0;
  if (const std::string fault = fault_of_time(time, lp.now(), run.lookahead); !fault.empty())
    throw SchedulingError("a broadcast cannot go out" + fault);
  if (run.trace) trace_send(Key::all_lps, time, type);
  lp.emit(Effect::Kind::broadcast, {});
  const std::uint32_t depth = time == lp.now() ? lp.last_step.depth + 1 : 0;
  Event& event = run.outbox.add();
  event = {{time, depth, Key::all_lps, lp.id(), lp.sends_now++, lp.now()}, 1, type, 0, {}};
  event.set_payload(payload);
}

}  // namespace simwarp::detail
