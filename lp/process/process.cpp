#include <simwarp/detail/lp/process/process.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

namespace simwarp {

Process::~Process() {
  if (!terminated()) detail::Scheduler::terminate(*this);
}

void* Process::innermost_frame() {
  if (phase_ == Phase::waiting) resume_point_ = detail::Wait::of(*this)->frame();
  if (phase_ == Phase::resting) resume_point_ = nullptr;
  if (phase_ == Phase::waiting || phase_ == Phase::resting) phase_ = Phase::runnable;
  return resume_point_;
}

void Process::interrupt(int cause) {
  if (!terminated()) detail::Annex::of(*this).post({cause, false, detail::context.running}, nullptr);
}

Time Process::evtime() const {
  if (idle()) throw SchedulingError("evtime of " + name() + ", which is idle");
  return due_;
}

Process* Process::nextev() const {
  return idle() ? nullptr : detail::running_lp().scheduler->notices.successor(*this);
}

std::string Process::name() const { return detail::type_name(typeid(*this)); }

}  // namespace simwarp
