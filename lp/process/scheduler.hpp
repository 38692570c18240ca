// Runs the processes of one LP, and keeps those alive that have begun their lives.
#pragma once

#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/process/procedure.hpp>
#include <simwarp/detail/lp/process/roster.hpp>
#include <simwarp/detail/lp/process/sequencing_set.hpp>

#include <cstdint>
#include <exception>
#include <string>

namespace simwarp::detail {

class Scheduler {
 public:
  Scheduler() { main_.phase_ = Process::Phase::terminated; }

  Time next_time() const { return notices.first().time; }

  /// Runs every notice of the present instant, and lets a process's uncaught exception out.
  void run_due(Time now) {
    do {
      while (notices.first().time == now) {
        Process& process = *notices.first().process;
        context.running = &process;
        if (process.phase_ > Process::Phase::failing && !make_runnable(process)) continue;
        const auto frame = std::coroutine_handle<>::from_address(process.resume_point_);
        frame.resume();
        if (process.resume_point_ == nullptr && !end_body(process, frame)) return;
      }
      context.running = nullptr;
      if (review == nullptr) [[likely]]
        return;
      review();
    } while (notices.first().time == now);
  }

  /// With the frame around it, if it was spawned.
  [[gnu::always_inline]] static void prefetch(const Process* process) {
    prefetch_lines<4>(reinterpret_cast<const std::byte*>(process) - 2 * sizeof(void*));
  }

  /// Two steps that bring the next process into the cache. The second reads what the first has fetched.
  [[gnu::always_inline]] void prefetch_process() const {
    const Process* const process = notices.first().process;
    if (process == nullptr) return;
    process == &main_ ? prefetch_bytes(process, sizeof *process) : prefetch(process);
    notices.prefetch_notices();
  }
  [[gnu::always_inline]] void prefetch_its_state() const {
    const Process* const process = notices.first().process;
    if (process == nullptr) return;
    // What a wait is about mostly lies before it in the frame.
    const auto* const state = static_cast<const std::byte*>(process->resume_point_);
    if (state != nullptr) prefetch_lines<4>(process->phase_ == Process::Phase::waiting ? state - 128 : state);
    roster.prefetch(*process);
    if (!process->is_in_frame_) process->prefetch();
  }

  void start_main(Task body);
  Process& main() { return main_; }
  bool main_is_waiting() const { return !main_.terminated() && ended_at == forever && main_.idle(); }

  /// The others that have begun to run, and have no notice.
  std::size_t waiting_processes() const;

  /// Keeps a process alive from its first notice or address until it terminates.
  void begin_life(Process& process) {
    if (process.has_begun_) return;
    process.has_begun_ = true;
    process.retain();
    ++living;
    if (context.running == &main_) note_start_by_main();
  }

  /// Takes the notice of a process that has begun its life, and gives it no other.
  void make_idle(Process& process) {
    if (!Roster::has(process)) [[unlikely]]
      roster.add(process);
    if (!process.idle()) notices.remove(process);
  }

  /// Unwinds a process that is not running. That may be the end of the object too.
  static void terminate(Process& process) noexcept;
  void end_all_processes() noexcept;

  /// If set, it runs whenever nothing more is due, and may make something due.
  void (*review)() = nullptr;

  std::uint32_t living = 0;  // processes
  bool takes_remote_statements = false;
  Roster roster;
  SequencingSet notices;
  Time ended_at = forever;  // when main returned
  std::uint64_t dropped_messages = 0;
  std::exception_ptr exception;  // on its way from a procedure to its caller

 private:
  class Main : public Process {
   public:
    bool has_started_others_late = false;

   private:
    std::string name() const override { return "main"; }
    Task body() override { co_return; }  // start_main hands over the real one
  };

  static bool make_runnable(Process& process);

  /// Returns whether the LP goes on.
  bool end_body(Process& process, std::coroutine_handle<> frame);
  void end_main();
  bool seems_to_mean_its_end() const;
  bool has_spawned_task_under_way() const;
  void note_start_by_main();
  void forget(Process& process) noexcept;

  Main main_;
};

}  // namespace simwarp::detail
