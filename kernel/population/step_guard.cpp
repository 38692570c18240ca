#include <simwarp/detail/kernel/population/step_guard.hpp>

#include <simwarp/detail/kernel/population/isolation/isolation_guard.hpp>
#include <simwarp/detail/kernel/substrate/system/code_map.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>

#include <cxxabi.h>

#include <csignal>
#include <cstring>

namespace simwarp::detail {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local StepGuard* armed_guard = nullptr;

const OwnVariables variables_of_step_guards([](OwnVariables::List& list) { list.add(armed_guard); });

/// The Itanium ABI's record of the exceptions that are being thrown or handled.
struct ExceptionsInFlight {
  void* caught;
  unsigned uncaught;
};

ExceptionsInFlight& exceptions_in_flight() {
  return *reinterpret_cast<ExceptionsInFlight*>(abi::__cxa_get_globals());
}

}  // namespace

StepGuard::StepGuard(Judge judge) : judge_(std::move(judge)) { map_code(); }

std::optional<StepGuard::Abandoned> StepGuard::run(void (*steps)(void*), void* argument) {
  struct Armed {
    explicit Armed(StepGuard* guard) { armed_guard = guard; }
    ~Armed() { armed_guard = nullptr; }
  } const armed(this);
  const ExceptionsInFlight exceptions = exceptions_in_flight();
  // Saving the signal mask would cost a system call for every burst.
  if (sigsetjmp(landing_, 0) == 0) {
    steps(argument);
    return std::nullopt;
  }
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGURG}) sigaddset(&handled, signal);
  pthread_sigmask(SIG_UNBLOCK, &handled, nullptr);
  exceptions_in_flight() = exceptions;
  abandoned_.effects = context.run->outbox.abandon();
  return std::move(abandoned_);
}

void StepGuard::consider_signal(Mishap why, const void* machine, const char* cause) {
  if (armed_guard != nullptr && holds_no_lock(machine, why == Mishap::fault)) consider(why, 0, cause);
}

// What no limit could allow stays a std::bad_alloc, which the model may catch.
void StepGuard::consider_memory(std::size_t bytes) {
  if (Region::could_give(bytes)) consider(Mishap::memory, bytes);
}

void StepGuard::consider_abort() { consider(Mishap::fault, 0, "abort"); }

void StepGuard::consider_exit() { consider(Mishap::exit, 0); }

// Whatever changes the kernel's memory in a step does so with no heap in the context.
void StepGuard::consider(Mishap why, std::size_t bytes, const char* cause) {
  StepGuard* const guard = armed_guard;
  if (guard == nullptr || context.heap == nullptr) return;
  // In a void run even a certain step may go wrong, where it would not from a clean start.
  if (!guard->judge_(why, bytes) && (why == Mishap::memory || !IsolationGuard::run_is_void())) return;
  guard->abandoned_ = {why, context.lp, context.running, cause};
  context.heaps->constructing.reset();
  context = {.run = context.run, .heaps = context.heaps};
  siglongjmp(guard->landing_, 1);
}

}  // namespace simwarp::detail
