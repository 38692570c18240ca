#include <simwarp/detail/lp/process/spawn.hpp>

namespace simwarp::detail {

static_assert(sizeof(SpawnedTask) == sizeof(Promise<void>));

Ref<Process> SpawnedTask::place(When when) {
  Ref<Process> process = hand_over();
  schedule(process, when);
  return process;
}

void SpawnedTask::operator delete(SpawnedTask* process, std::destroying_delete_t) {
  if (!process->terminated()) Scheduler::terminate(*process);
  auto* const frame = static_cast<std::byte*>(
      std::coroutine_handle<Frame>::from_promise(*reinterpret_cast<Frame*>(process)).address());
  const auto bytes = static_cast<std::size_t>(static_cast<std::byte*>(process->resume_point_) - frame);
  process->~SpawnedTask();
  delete_bare(frame, bytes);
}

}  // namespace simwarp::detail
