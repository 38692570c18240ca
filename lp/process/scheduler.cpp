#include <simwarp/detail/lp/process/scheduler.hpp>

#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/method_process.hpp>
#include <simwarp/detail/lp/process/spawn.hpp>
#include <simwarp/detail/lp/process/tie.hpp>
#include <simwarp/detail/lp/process/trace.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace simwarp::detail {

bool Scheduler::make_runnable(Process& process) {
  if (process.phase_ == Process::Phase::waiting) return Wait::of(process)->resume_if_over();
  if (process.phase_ == Process::Phase::resting) {
    static_cast<void>(static_cast<MethodProcess&>(process).turn());
    return false;
  }
  process.resume_point_ = process.body().start();
  process.phase_ = Process::Phase::runnable;
  return true;
}

bool Scheduler::end_body(Process& process, std::coroutine_handle<> frame) {
  process.resume_point_ = frame.address();  // to be destroyed with the process
  Frame::pass_on_exception();
  if (process.takes_turns_) {
    static_cast<MethodProcess&>(process).rest();
    frame.destroy();
    return true;
  }
  if (&process == &main_) {
    end_main();
    return false;
  }
  context.running = nullptr;
  if (process.is_in_frame_ && process.has_one_holder() && process.first_tie_ == nullptr) [[likely]] {
    // Nobody knows of it, so it simply goes with its frame.
    process.phase_ = Process::Phase::terminated;
    forget(process);
    frame.destroy();
  } else {
    terminate(process);
  }
  return true;
}

void Scheduler::end_main() {
  make_idle(main_);
  context.running = nullptr;
  trace("end", main_);
  context.lp->ended = true;
  ended_at = context.lp->now();
  if (seems_to_mean_its_end()) return;
  const std::size_t others = living - 1;
  context.lp->warn(has_spawned_task_under_way() ? Trap::spawned_tasks_cut_off : Trap::processes_cut_off,
                   std::to_string(others) + (others == 1 ? " process" : " processes"));
}

bool Scheduler::has_spawned_task_under_way() const {
  const auto is_spawned = [](const Process* process) {
    return dynamic_cast<const Spawned*>(process) != nullptr;
  };
  for (const Process* process = notices.first().process; process != nullptr;
       process = notices.successor(*process)) {
    if (is_spawned(process)) return true;
  }
  for (std::size_t number = 1; number <= roster.size(); ++number) {
    const Process* const process = roster.with_number(number);
    if (process != nullptr && process->phase_ == Process::Phase::waiting && is_spawned(process)) return true;
  }
  return false;
}

// In Simula main sets the processes up, holds for the length of the run, and ends it by returning.
bool Scheduler::seems_to_mean_its_end() const {
  bool some_are_under_way = notices.first().process != nullptr;
  for (std::size_t number = 1; number <= roster.size() && !some_are_under_way; ++number) {
    const Process* const process = roster.with_number(number);
    some_are_under_way = process != nullptr && process->phase_ == Process::Phase::waiting;
  }
  return !some_are_under_way || ended_at >= context.run->end ||
         std::ranges::count(context.run->outbox.effects, Effect::Kind::stop, &Effect::kind) > 0 ||
         (context.run->end == forever && ended_at > 0 && !main_.has_started_others_late);
}

std::size_t Scheduler::waiting_processes() const {
  std::size_t waiting = 0;
  for (std::size_t number = 1; number <= roster.size() && ended_at == forever; ++number) {
    const Process* const process = roster.with_number(number);
    if (process == nullptr || process == &main_ || !process->idle()) continue;
    if (process->phase_ != Process::Phase::resting && process->phase_ != Process::Phase::unborn) ++waiting;
  }
  return waiting;
}

void Scheduler::start_main(Task body) {
  main_.resume_point_ = std::move(body).start();
  main_.phase_ = Process::Phase::runnable;
  begin_life(main_);
  notices.insert(main_, 0, true);
  trace("activate", main_);
}

void Scheduler::note_start_by_main() {
  if (context.lp->now() > 0) main_.has_started_others_late = true;
}

void Scheduler::terminate(Process& process) noexcept {
  const bool has_begun = process.has_begun_;
  process.innermost_frame();
  process.phase_ =
      Process::Phase::terminated;  // so that nothing which its unwinding sets free can schedule it
  if (has_begun) context.lp->scheduler->forget(process);
  // One that is not counted may be destroyed by its own unwinding.
  const Ref<Process> alive = has_begun ? &process : nullptr;
  if (has_begun) process.release();
  if (process.first_tie_ != nullptr) Tie::cut_all(process);
  Frame::unwind(std::exchange(process.resume_point_, nullptr), &process);
}

void Scheduler::forget(Process& process) noexcept {
  if (&process == context.running) {
    std::fprintf(stderr, "simwarp: LP %u destroyed the running process\n", context.lp->id());
    std::abort();
  }
  if (!process.idle()) notices.remove(process);
  trace("end", process);
  if (Roster::has(process)) roster.remove(process);
  --living;
}

// Those that wait go after those that have notices, and main goes last, as the later ones tend to have the
// locals that the earlier ones refer to.
void Scheduler::end_all_processes() noexcept {
  for (std::uint32_t before = 0; std::exchange(before, living) != living;) {
    while (Process* const process = notices.first().process)
      process == &main_ ? notices.remove(main_) : terminate(*process);
    for (std::size_t number = roster.size(); number > 0; --number) {
      if (Process* const process = roster.with_number(number); process != nullptr && process != &main_)
        terminate(*process);
    }
    if (!main_.terminated()) terminate(main_);
  }
}

}  // namespace simwarp::detail
