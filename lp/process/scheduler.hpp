// Runs the processes of one LP, and keeps track of those that have begun their lives.
#pragma once

#include <simwarp/detail/lp/memory/prefetch.hpp>
#include <simwarp/detail/lp/process/annex_table.hpp>
#include <simwarp/detail/lp/process/process.hpp>
#include <simwarp/detail/lp/process/sequencing_set.hpp>

#include <cstdint>
#include <string>
#include <vector>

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
        if (process.phase_ != Process::Phase::runnable && !make_runnable(process)) continue;
        std::coroutine_handle<>::from_address(process.resume_point_).resume();
        if (process.resume_point_ == nullptr) [[unlikely]] {
          end_body(process);
          if (ended_at != forever) return;
        }
      }
      context.running = nullptr;
      if (review == nullptr) [[likely]]
        return;
      review();
    } while (notices.first().time == now);
  }

  /// Two steps that bring the next process, which must exist, into the cache. The second reads what the first
  /// has fetched.
  [[gnu::always_inline]] void prefetch_process() const {
    prefetch_bytes(notices.first().process, 192);
    notices.prefetch_block();
  }
  [[gnu::always_inline]] void prefetch_its_state() const {
    const Process& process = *notices.first().process;
    prefetch_bytes(process.resume_point_, 128);
    notices.prefetch_notices();
    process.prefetch();
  }

  void start_main(Task body);
  Process& main() { return main_; }
  bool main_is_waiting() const { return !main_.terminated() && ended_at == forever && main_.idle(); }

  /// Keeps a process alive from its first notice until it terminates.
  void enrol(Process& process) {
    if (process.roster_place_ == Process::not_enrolled) [[unlikely]]
      add_to_roster(process);
  }
  void forget(Process& process) noexcept;
  void end_all_processes() noexcept;

  SequencingSet notices;
  Time ended_at = forever;  // when main returned
  std::uint64_t dropped_messages = 0;

  /// If set, it runs whenever nothing more is due, and may make something due.
  void (*review)() = nullptr;

  AnnexTable annexes;

 private:
  class Main : public Process {
   public:
    bool has_started_others_late = false;

   private:
    std::string name() const override { return "main"; }
    Task body() override { co_return; }  // start_main hands over the real one
  };

  static bool make_runnable(Process& process);
  void end_body(Process& process);
  bool seems_to_mean_its_end() const;
  void add_to_roster(Process& process);
  void retire(Process& process);

  std::vector<Ref<Process>> roster_;
  Main main_;
};

}  // namespace simwarp::detail
