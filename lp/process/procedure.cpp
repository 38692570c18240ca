#include <simwarp/detail/lp/process/procedure.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

namespace simwarp::detail {

void Frame::unwind(void* innermost, const Process* process) noexcept {
  while (innermost != nullptr) {
    void* const frame = std::exchange(innermost, caller_of(innermost, process));
    const bool holds_process = static_cast<const void*>(&at(frame)) == process;
    const void* const outer = std::exchange(context.kept_frame, holds_process ? frame : nullptr);
    std::coroutine_handle<>::from_address(frame).destroy();
    context.kept_frame = outer;
  }
}

// The process has no use for a resume point any more. It frees the block when it goes itself.
void Frame::note_kept(void* frame, std::size_t bytes) noexcept {
  std::launder(reinterpret_cast<Process*>(&at(frame)))->resume_point_ =
      static_cast<std::byte*>(frame) + bytes;
}

// Its caller goes on next, so one place for the exception serves all the processes of an LP.
void Frame::keep_exception() noexcept {
  context.lp->scheduler->exception = std::current_exception();
  context.running->phase_ = Process::Phase::failing;
}

void Frame::rethrow_exception() {
  context.running->phase_ = Process::Phase::runnable;
  std::rethrow_exception(std::exchange(context.lp->scheduler->exception, nullptr));
}

void throw_misplaced_frame() {
  throw Error(
      "GCC 12.2 has miscompiled a procedure that has no local variable and a co_await in the condition of an "
      "if, while or switch: put the result in a variable, as in `if (auto result = co_await ...)`");
}

void throw_spent_procedure() { throw SchedulingError("this procedure has already run, or has been moved"); }

}  // namespace simwarp::detail
