// Leaves a step that cannot be finished: after a fault, in an endless loop, or when memory runs out.
//
// No destructor runs, and the LP is left in any state, so the engine must roll it back or give it up. A step
// is left only from the model's own code, or from a library function that is known to hold no lock.
#pragma once

#include <simwarp/detail/lp/process/lp.hpp>

#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace simwarp::detail {

enum class Mishap : std::uint8_t {
  fault,  // or an abort
  exit,
  overdue,
  memory,
  stop,  // the run is to end, and the instant does not
};

class StepGuard {
 public:
  /// Says whether the running step is to be abandoned; for memory it is told how much is wanted. It may be
  /// called in a signal handler.
  using Judge = std::function<bool(Mishap, std::size_t bytes)>;

  struct Abandoned {
    Mishap why;
    Lp* lp;
    Process* process;             // that was running
    const char* cause;            // of a fault
    std::vector<Effect> effects;  // so far
  };

  /// For steps that are certain.
  static bool only_at_limits(Mishap why, std::size_t /*bytes*/) { return why >= Mishap::memory; }

  explicit StepGuard(Judge judge);

  /// What `steps` must know after one has been abandoned cannot be in its locals.
  template <class Steps>
  std::optional<Abandoned> run(Steps steps) {
    return run([](void* given) { (*static_cast<Steps*>(given))(); }, &steps);
  }

  /// These return only if the step goes on. `machine` is the context that a signal handler is given.
  static void consider_signal(Mishap why, const void* machine, const char* cause = "");
  static void consider_memory(std::size_t bytes);
  static void consider_abort();  // or a failed assert
  static void consider_exit();

 private:
  std::optional<Abandoned> run(void (*steps)(void*), void* argument);
  static void consider(Mishap why, std::size_t bytes, const char* cause = "");

  Judge judge_;
  Abandoned abandoned_{};
  sigjmp_buf landing_{};
};

}  // namespace simwarp::detail
