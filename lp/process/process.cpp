#include <simwarp/detail/lp/process/process.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

namespace simwarp {

void detail::Frame::destroy() noexcept {
  Frame* frame = this;
  while (frame->callee != nullptr) frame = frame->callee;
  for (bool last = false; !last;) {
    last = frame == this;
    Frame* const outer = frame->caller;
    if (outer != nullptr) outer->callee = nullptr;
    *frame->owner = nullptr;
    frame->self.destroy();
    frame = outer;
  }
}

void detail::throw_misplaced_frame() {
  throw Error(
      "GCC 12.2 has miscompiled a procedure that has no local variable and a co_await in the condition of an "
      "if, "
      "while or switch: put the result in a variable, as in `if (auto result = co_await ...)`");
}

Process::~Process() {
  phase_ = Phase::terminated;  // so that nothing which its unwinding sets free can schedule it again
  if (roster_place_ != not_enrolled) detail::context.lp->scheduler->forget(*this);
  if (annex_ != 0) detail::Annex::close(*this);
}

void Process::interrupt(int cause) {
  if (!terminated()) detail::Annex::of(*this).post({cause, false, detail::context.running}, nullptr);
}

Time Process::evtime() const {
  if (idle()) throw SchedulingError("evtime of " + name() + ", which is idle");
  return detail::SequencingSet::time_of(*this);
}

Process* Process::nextev() const {
  return idle() ? nullptr : detail::running_lp().scheduler->notices.successor(*this);
}

std::string Process::name() const { return detail::type_name(typeid(*this)); }

}  // namespace simwarp
