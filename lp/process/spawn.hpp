// A process with no class of its own, as in SimPy.
#pragma once

#include <simwarp/detail/lp/process/sequencing.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace simwarp {
namespace detail {

template <class Work>
class Spawned final : public Process {
 public:
  explicit Spawned(Work work) : work_(std::move(work)) {}
  std::string name() const override { return "spawned"; }

 private:
  Task body() override {
    if constexpr (std::same_as<Work, Task>) {
      return std::move(work_);
    } else {
      return work_();
    }
  }

  Work work_;
};

}  // namespace detail

/// Creates and schedules a process whose body is `work`: a Task, or a function that returns one. Pass a
/// lambda itself and not the result of calling it, so that its captures live as long as the process.
template <class Work>
  requires std::same_as<Work, Task> || std::same_as<std::invoke_result_t<Work&>, Task>
Ref<Process> spawn(Work work, When when = delay(0)) {
  Ref<Process> process = create<detail::Spawned<Work>>(std::move(work));
  schedule(process, when);
  return process;
}

}  // namespace simwarp
