#include <simwarp/detail/lp/process/sequencing.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <cmath>

namespace simwarp {
namespace {

using detail::Clause;
using detail::context;
using detail::trace;

[[noreturn]] void refuse_statement(const char* reason) { throw SchedulingError(reason); }

Time not_before(Time now, Time time) {
  if (time > now) [[likely]]
    return time;
  if (std::isnan(time))
    refuse_statement("a process cannot be scheduled for a time that is not a number (NaN)");
  return now;
}

Switch pass_control() {
  const detail::Notice& first = context.lp->scheduler->notices.first();
  return Switch(first.process == context.running && first.time == context.lp->now());
}

void remove_notice(Process* process) {
  detail::Scheduler& scheduler = detail::running_lp().ensure_scheduler();
  if (process == nullptr || process->idle()) return;
  scheduler.make_idle(*process);
  trace("cancel", *process);
}

void place_notice(Process* process, const Clause& clause, bool move) {
  detail::Lp& lp = detail::running_lp();
  detail::Scheduler& scheduler = lp.ensure_scheduler();
  if (process == nullptr || process->terminated() || !(move || process->idle())) return;

  if (clause.kind == Clause::Kind::at || clause.kind == Clause::Kind::delay) {
    const Time time =
        not_before(lp.now(), clause.kind == Clause::Kind::at ? clause.time : lp.now() + clause.time);
    if (!process->idle()) scheduler.notices.remove(*process);
    scheduler.begin_life(*process);
    scheduler.notices.insert(*process, time, clause.prior);
    trace("activate", *process);
  } else if (clause.neighbour != process) {
    if (clause.neighbour == nullptr || clause.neighbour->idle()) return remove_notice(process);
    if (!process->idle()) scheduler.notices.remove(*process);
    scheduler.begin_life(*process);
    scheduler.notices.insert_beside(*process, *clause.neighbour, clause.kind == Clause::Kind::after);
    trace("activate", *process);
  }
}

void stay_behind_running(Process* process) {
  Process* const running = context.running;
  detail::SequencingSet& notices = context.lp->scheduler->notices;
  if (notices.first().process != process || process == running || running == nullptr) return;
  if (detail::SequencingSet::time_of(*running) != context.lp->now()) return;  // it has held or passivated
  notices.remove(*process);
  notices.insert_beside(*process, *running, true);
}

void require_other_than_running(const Process* process) {
  if (process != nullptr && process == context.running) {
    refuse_statement("the running process cannot move without suspending: use co_await reactivate or cancel");
  }
}

}  // namespace

Process& current() {
  if (context.running == nullptr) [[unlikely]] {
    refuse_statement("no process is running: a handler, a constructor or finish() cannot hold or wait");
  }
  return *context.running;
}

Process& main_process() { return detail::running_lp().ensure_scheduler().main(); }

Switch detail::hold_in_general(Time duration) {
  Process& process = current();
  const Time now = context.lp->now();
  context.lp->scheduler->notices.postpone(process, not_before(now, now + duration));
  trace("hold", process);
  return pass_control();
}

Switch passivate() {
  Process& process = current();
  context.lp->scheduler->make_idle(process);
  trace("passivate", process);
  return Switch(false);
}

Switch cancel(detail::ProcessArgument process) {
  remove_notice(process.process);
  return pass_control();
}

Switch activate(detail::ProcessArgument process, When when) {
  place_notice(process.process, when.clause(), false);
  return pass_control();
}

Switch reactivate(detail::ProcessArgument process, When when) {
  place_notice(process.process, when.clause(), true);
  return pass_control();
}

void schedule(detail::ProcessArgument process, When when) {
  place_notice(process.process, when.clause(), false);
  stay_behind_running(process.process);
}

void reschedule(detail::ProcessArgument process, When when) {
  require_other_than_running(process.process);
  place_notice(process.process, when.clause(), true);
  stay_behind_running(process.process);
}

void unschedule(detail::ProcessArgument process) {
  require_other_than_running(process.process);
  remove_notice(process.process);
}

}  // namespace simwarp
