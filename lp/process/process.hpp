// A Simula process.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/event/run.hpp>
#include <simwarp/detail/lp/process/simset.hpp>

#include <coroutine>
#include <cstdint>
#include <string>

namespace simwarp {

template <class T>
class Procedure;

/// The return type of a process's body, of main, and of a procedure that holds and returns nothing.
using Task = Procedure<void>;

namespace detail {

class Components;
class MethodProcess;
class Roster;
class SequencingSet;
class Spawned;
class SpawnedTask;
class Tie;
class Wait;
struct Frame;

}  // namespace detail

/// Derive from it and write body(). A process is a member or a local like any object, or comes from create().
/// It does nothing until it is activated. Destroying it removes its notice and unwinds its body.
class Process : public Link {
 public:
  Process() = default;
  ~Process() override;

  /// Whether it has no notice: it is passive or terminated.
  bool idle() const { return due_ < 0; }
  bool terminated() const { return phase_ == Phase::terminated; }

  /// The time of its notice. Throws SchedulingError if it is idle.
  Time evtime() const;

  /// The process whose notice follows this one's; null if there is none or this one is idle.
  Process* nextev() const;

  /// Cuts its interruptible() wait short, or else the next that it begins. It does nothing to a terminated
  /// process, and never suspends the caller.
  void interrupt(int cause = 0);

  /// What errors and traces call it. The default is the name of its class.
  virtual std::string name() const;

 protected:
  virtual Task body() = 0;

  /// A hint for speed in models that outgrow the cache. It may be called some time before the process runs,
  /// outside any step, and may only prefetch. The first 192 bytes of the object are already at hand.
  virtual void prefetch() const noexcept {}

 private:
  friend class detail::Components;
  friend class detail::MethodProcess;
  friend class detail::Roster;
  friend class detail::Scheduler;
  friend class detail::SequencingSet;
  friend class detail::Spawned;
  friend class detail::SpawnedTask;
  friend class detail::Tie;
  friend class detail::Wait;
  friend struct detail::Frame;

  enum class Phase : std::uint8_t {
    runnable,
    failing,  // runnable, and a procedure has just ended with an exception
    unborn,   // its body has not been called
    waiting,
    resting,  // a MethodProcess between two turns
    terminated,
  };

  static constexpr Time no_notice = -1;

  /// One that lies in the frame that it runs.
  explicit Process(std::coroutine_handle<> frame)
      : Link(true), phase_(Phase::runnable), is_in_frame_(true), resume_point_(frame.address()) {}

  /// Ends its wait or rest, if it is in one, and returns the frame that it would go on in; null for none.
  void* innermost_frame();

  Phase phase_ : 3 = Phase::unborn;
  bool has_begun_ : 1 = false;  // the scheduler holds it, from its first notice until it terminates
  bool is_in_frame_ : 1 = false;
  bool takes_turns_ : 1 = false;          // it is a MethodProcess
  std::uint32_t roster_number_ : 26 = 0;  // 0 unless it is on the Roster
  void* resume_point_ = nullptr;          // its innermost frame, or its Wait while it is waiting
  Time due_ = no_notice;
  detail::Tie* first_tie_ = nullptr;
};

/// What the sequencing statements return. The statement has already changed the sequencing set; awaiting it
/// hands control to whoever is now first.
class [[nodiscard("a sequencing statement takes effect only when awaited: write co_await")]] Switch {
 public:
  explicit Switch(bool keeps_control) : keeps_control_(keeps_control) {}

  bool await_ready() const noexcept { return keeps_control_; }
  void await_suspend(std::coroutine_handle<> /*here*/) const noexcept {}
  void await_resume() const noexcept {}

 private:
  bool keeps_control_;
};

}  // namespace simwarp
