// A process's wait for something other than its own notice, as the scheduler sees it.
//
// A waiting process is passive, or holds until its time-out. Whatever may have ended the wait only stirs it,
// which gives the process a notice for now. The scheduler then asks the wait whether it is over, and puts the
// process back to sleep if not. So nothing changes hands until the process really runs, a stray activation
// does no harm, and no wait needs a coroutine frame of its own.
#pragma once

#include <simwarp/detail/lp/process/process.hpp>

#include <exception>
#include <string>

namespace simwarp {

/// Why an interruptible() wait was cut short.
struct Interrupt {
  int cause = 0;           // as given to Process::interrupt
  bool preempted = false;  // the process has lost a Claim
  Ref<Process> by;         // none for a handler or another LP
};

namespace detail {

class Request;

class Wait {
 public:
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;

  /// Null unless the process is suspended in a wait.
  static Wait* of(const Process& process) {
    return process.phase_ == Process::Phase::waiting ? static_cast<Wait*>(process.resume_point_) : nullptr;
  }

  Process& process() const { return *process_; }

  /// Where the process will go on.
  void* frame() const { return resume_point_; }

  /// What it is for, as in "1 of Resource crane".
  virtual std::string describe() const = 0;

  bool is_over() noexcept;
  void stir() noexcept;

  /// Stirs a wait that is surely over, so that the scheduler need not ask it again.
  void succeed() noexcept {
    stir();
    has_succeeded = true;
    process_->resume_point_ = resume_point_;
    process_->phase_ = Process::Phase::runnable;
  }

  /// The process has come first in the sequencing set. Returns whether it may run.
  bool resume_if_over();

  /// Makes the wait throw, unless it can succeed in another way by the time that the process runs.
  void fail(std::exception_ptr failure) noexcept;
  void fail(const char* reason) noexcept;

  /// Settles the wait on `request`, and keeps the process asleep until unpin(), whatever happens.
  void pin(const Request& request);
  void unpin() noexcept;

  bool has_one_way_out = true;  // no alternative, time-out or interrupt can end it
  bool is_interruptible = false;
  bool is_in_all_of = false;  // while the parts of an all_of are being opened
  bool has_succeeded = false;
  std::uint32_t pins = 0;

  // For finding deadlocks: what alone can end it.
  const Request* needs = nullptr;
  const Tie* joins = nullptr;

 protected:
  Wait() = default;
  ~Wait() = default;

  void suspend();

  Process* process_ = nullptr;
  std::exception_ptr failure_;

 private:
  virtual bool ready() = 0;

  /// The next time at which time alone could end it.
  virtual Time alarm() const = 0;
  virtual void narrow(const Request& request) = 0;

  void sleep();

  void* resume_point_ = nullptr;
};

bool has_interrupt(Process& process);
Interrupt take_interrupt(Process& process);

}  // namespace detail
}  // namespace simwarp
