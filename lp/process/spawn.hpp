// A process with no class of its own, as in SimPy.
#pragma once

#include <simwarp/detail/lp/process/procedure.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <concepts>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

namespace simwarp {
namespace detail {

/// It lies in the frame of its task, and keeps that block for as long as anything refers to it.
class SpawnedTask final : public Process {
 public:
  static Ref<Process> start(Task work, When when) {
    Scheduler& scheduler = running_lp().ensure_scheduler();
    void* const frame = std::move(work).start();
    auto& process = *::new (static_cast<void*>(&Frame::at(frame)))
                        SpawnedTask(std::coroutine_handle<>::from_address(frame));
    const Clause clause = when.clause();
    if (clause.kind != Clause::Kind::delay || clause.prior || clause.time != 0) return process.place(when);
    scheduler.notices.insert(process, context.lp->now(), false);
    scheduler.begin_life(process);
    trace("activate", process);
    return process.hand_over();
  }

  std::string name() const override { return "spawned"; }

  static void operator delete(SpawnedTask* process, std::destroying_delete_t);

 private:
  explicit SpawnedTask(std::coroutine_handle<> frame) : Process(frame) {}

  Task body() override { return {}; }
  Ref<Process> place(When when);

  /// Turns the holder with which it began into a Ref.
  Ref<Process> hand_over() { return Ref<Process>::adopt(*this); }
};

template <class Work>
class SpawnedFunction final : public Process {
 public:
  explicit SpawnedFunction(Work work) : work_(std::move(work)) {}
  std::string name() const override { return "spawned"; }

 private:
  Task body() override { return work_(); }

  Work work_;
};

}  // namespace detail

/// Creates and schedules a process whose body is `work`: a Task, or a function that returns one. Pass a
/// lambda itself and not the result of calling it, so that its captures live as long as the process.
template <class Work>
  requires std::same_as<Work, Task> || std::same_as<std::invoke_result_t<Work&>, Task>
Ref<Process> spawn(Work work, When when = delay(0)) {
  if constexpr (std::same_as<Work, Task>) {
    return detail::SpawnedTask::start(std::move(work), when);
  } else {
    Ref<Process> process = create<detail::SpawnedFunction<Work>>(std::move(work));
    schedule(process, when);
    return process;
  }
}

}  // namespace simwarp
