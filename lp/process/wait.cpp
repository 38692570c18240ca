#include <simwarp/detail/lp/process/wait.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

namespace simwarp::detail {

bool Wait::is_over() noexcept {
  if (pins > 0) return false;
  try {
    has_succeeded = ready();
  } catch (...) {  // from the model's predicate: it belongs to the process that waits
    has_succeeded = false;
    failure_ = std::current_exception();
  }
  return has_succeeded || failure_;
}

void Wait::stir() noexcept {
  const Lp& lp = *context.lp;
  if (of(*process_) != this || pins > 0 || lp.ended) return;
  SequencingSet& notices = lp.scheduler->notices;
  if (!process_->idle()) {
    if (SequencingSet::time_of(*process_) == lp.now()) return;
    notices.remove(*process_);
  }
  notices.insert(*process_, lp.now(), false);
  trace("activate", *process_);
}

[[gnu::always_inline]] inline void Wait::sleep() {
  Scheduler& scheduler = *context.lp->scheduler;
  if (const Time time = pins > 0 ? forever : alarm(); time < forever) {
    scheduler.notices.postpone(*process_, time);
    trace("hold", *process_, this);
  } else {
    scheduler.make_idle(*process_);
    trace("passivate", *process_, this);
  }
}

bool Wait::resume_if_over() {
  if (!is_over()) {
    sleep();
    return false;
  }
  process_->resume_point_ = resume_point_;
  process_->phase_ = Process::Phase::runnable;
  return true;
}

void Wait::fail(std::exception_ptr failure) noexcept {
  failure_ = std::move(failure);
  stir();
}

void Wait::fail(const char* reason) noexcept {
  if (!context.lp->ended) fail(std::make_exception_ptr(SchedulingError(reason)));
}

void Wait::pin(const Request& request) {
  ++pins;
  narrow(request);
  if (process_->idle()) return;
  context.lp->scheduler->make_idle(*process_);
  trace("cancel", *process_);
}

void Wait::unpin() noexcept {
  --pins;
  stir();
}

void Wait::suspend() {
  sleep();
  resume_point_ = std::exchange(process_->resume_point_, this);
  process_->phase_ = Process::Phase::waiting;
}

}  // namespace simwarp::detail
