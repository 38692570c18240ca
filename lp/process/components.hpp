// The quasi-parallel system of one process: its own body as the main component, and the coroutine that it has
// resumed, each with its chain of calls.
#pragma once

#include <simwarp/detail/lp/process/coroutine.hpp>

namespace simwarp::detail {

class Components {
 public:
  explicit Components(Process& process) : process_(process) { main_.host = this; }
  Components(const Components&) = delete;
  Components& operator=(const Components&) = delete;

  /// The process is gone, and so its attached and resumed coroutines terminate.
  ~Components();

  static Components& of_running_process();

  CallLevel& innermost() const { return *innermost_; }

  /// Throws for the Standard's errors, and returns whether there is anything to do.
  bool check(Transfer::Kind kind, const Coroutine* object) const;
  void transfer(Transfer::Kind kind, Coroutine& object, void* from);

  /// Takes a coroutine that is being destroyed out of whatever chain it is in.
  static void remove(Coroutine& object) noexcept;

 private:
  static void unwind_callees(CallLevel& level) noexcept;
  static CallLevel& last_callee(CallLevel& level);
  bool is_operating(const CallLevel& level) const;
  CallLevel& cut_off(Coroutine& object);
  void go_to(CallLevel& level);

  Process& process_;
  CallLevel main_;
  Coroutine* resumed_ = nullptr;
  CallLevel* innermost_ = &main_;
};

}  // namespace simwarp::detail
