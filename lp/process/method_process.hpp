// A process that keeps no coroutine frame while it waits, like SystemC's method processes. The frame is most
// of a small process, which counts in a model with millions.
#pragma once

#include <simwarp/detail/lp/process/procedure.hpp>

#include <utility>

namespace simwarp::detail {

/// Derive from it and write turn(). It is activated like any process, and never terminates.
class MethodProcess : public Process {
 public:
  MethodProcess() {
    takes_turns_ = true;
    rest();
  }

 protected:
  /// Called whenever the process gets control. It ends with a sequencing statement, as in `return hold(5);`.
  virtual Switch turn() = 0;

  /// Ends a turn too. The process runs `procedure`, which may hold and wait, and then takes its next turn.
  Switch perform(Task procedure) {
    if (procedure.await_ready()) return Switch(true);
    resume_point_ = std::move(procedure).start();
    phase_ = Phase::runnable;
    return Switch(true);
  }

 private:
  friend class Scheduler;

  Task body() final { return {}; }

  void rest() {
    phase_ = Phase::resting;
    resume_point_ = this;  // it is prefetched, and an address that is not mapped would cost a page walk
  }
};

}  // namespace simwarp::detail
