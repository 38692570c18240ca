#include <simwarp/detail/lp/waiting/join.hpp>

#include <simwarp/detail/lp/process/process_log.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

namespace simwarp {

Join::Join(Process* process) {
  if (process == nullptr) throw SchedulingError("join of none");
  target_.tie_to(process);
}

void Join::open(detail::Wait& wait) {
  Process* const target = target_.process();
  if (target == nullptr) return;
  if (wait.has_one_way_out) {
    if (target == &main_process())
      throw SchedulingError("a join of main can never be met, as the LP ends with it");
    int budget = 256;  // a longer ring goes unnoticed, so that a join takes bounded time
    for (const Process* awaited = target; awaited != nullptr && budget-- > 0;) {
      if (awaited == &wait.process())
        throw SchedulingError("deadlock: this process would wait for its own end");
      const detail::Wait* const its_wait = detail::Wait::of(*awaited);
      awaited = its_wait != nullptr && its_wait->joins != nullptr ? its_wait->joins->process() : nullptr;
    }
    wait.joins = &target_;
  }
  target_.wait = &wait;
  target_.tie_to(target);  // behind those who began to wait earlier
}

std::string Join::describe() const {
  return "the end of " + (ready() ? "a process" : detail::ProcessLog::label_of(*target_.process()));
}

void Join::close() noexcept {
  if (detail::Wait* const wait = std::exchange(target_.wait, nullptr)) wait->joins = nullptr;
}

}  // namespace simwarp
