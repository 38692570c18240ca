// A process with no class of its own, as in SimPy.
#pragma once

#include <simwarp/detail/lp/process/procedure.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <concepts>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace simwarp {
namespace detail {

/// It stores no name unless the model gives one. Its function's name is looked up when it is needed.
class Spawned : public Process {
 public:
  std::string name() const final;
  void give_name(std::string_view name);

 protected:
  Spawned() = default;
  explicit Spawned(std::coroutine_handle<> frame) : Process(frame) {}

  static std::string name_of_code(const void* address);
  static std::string name_of_class(const std::type_info& type);

 private:
  virtual std::string name_of_function() const = 0;
};

/// It lies in the frame of its task, and keeps that block for as long as anything refers to it.
class SpawnedTask final : public Spawned {
 public:
  static Ref<Process> start(std::string_view name, Task work, When when);

  static Ref<Process> start(Task work, When when) {
    Scheduler& scheduler = running_lp().ensure_scheduler();
    SpawnedTask& process = in_frame_of(std::move(work));
    const Clause clause = when.clause();
    if (clause.kind != Clause::Kind::delay || clause.prior || clause.time != 0) return process.place(when);
    scheduler.notices.insert(process, context.lp->now(), false);
    scheduler.begin_life(process);
    trace("activate", process);
    return process.hand_over();
  }

  static void operator delete(SpawnedTask* process, std::destroying_delete_t);

 private:
  explicit SpawnedTask(std::coroutine_handle<> frame) : Spawned(frame) {}

  static SpawnedTask& in_frame_of(Task&& work) {
    void* const frame = std::move(work).start();
    return *::new (static_cast<void*>(&Frame::at(frame)))
        SpawnedTask(std::coroutine_handle<>::from_address(frame));
  }

  Task body() override { return {}; }
  std::string name_of_function() const override;
  std::byte* frame() const;
  Ref<Process> place(When when);

  /// Turns the holder with which it began into a Ref.
  Ref<Process> hand_over() { return Ref<Process>::adopt(*this); }
};

template <class Work>
class SpawnedFunction final : public Spawned {
 public:
  explicit SpawnedFunction(Work work) : work_(std::move(work)) {}

 private:
  Task body() override { return work_(); }

  std::string name_of_function() const override {
    if constexpr (std::is_pointer_v<Work>) {
      return name_of_code(reinterpret_cast<const void*>(work_));
    } else {
      return name_of_class(typeid(Work));
    }
  }

  Work work_;
};

template <class Work>
concept Spawnable = std::same_as<Work, Task> || std::same_as<std::invoke_result_t<Work&>, Task>;

}  // namespace detail

/// Creates and schedules a process whose body is `work`: a Task, or a function that returns one. Pass a
/// lambda itself and not the result of calling it, so that its captures live as long as the process.
template <detail::Spawnable Work>
Ref<Process> spawn(Work work, When when = delay(0)) {
  if constexpr (std::same_as<Work, Task>) {
    return detail::SpawnedTask::start(std::move(work), when);
  } else {
    Ref<Process> process = create<detail::SpawnedFunction<Work>>(std::move(work));
    schedule(process, when);
    return process;
  }
}

/// The same, with the name that errors and traces are to call it while it lives.
template <detail::Spawnable Work>
Ref<Process> spawn(std::string_view name, Work work, When when = delay(0)) {
  if constexpr (std::same_as<Work, Task>) {
    return detail::SpawnedTask::start(name, std::move(work), when);
  } else {
    const auto process = create<detail::SpawnedFunction<Work>>(std::move(work));
    process->give_name(name);
    schedule(process, when);
    return process;
  }
}

}  // namespace simwarp
