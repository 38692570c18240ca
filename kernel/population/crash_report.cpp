#include <simwarp/detail/kernel/population/crash_report.hpp>

#include <simwarp/detail/kernel/population/isolation/memory_watch.hpp>
#include <simwarp/detail/kernel/population/step_text.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <fmt/format.h>
#include <unistd.h>
#include <simwarp/detail/kernel/population/step_guard.hpp>

namespace simwarp::detail {
namespace {

std::atomic<const CrashReport*> installed_report = nullptr;

const OwnVariables variables_of_crash_reports([](OwnVariables::List& list) { list.add(installed_report); });

const char* name_of_signal(int signal) {
  switch (signal) {
    case SIGSEGV: return "segmentation fault";
    case SIGBUS: return "bus error";
    case SIGFPE: return "arithmetic fault";
    case SIGILL: return "illegal instruction";
    default: return "abort";
  }
}

}  // namespace

CrashReport::CrashReport(const Pulse& pulse, double time_scale) : pulse_(pulse), time_scale_(time_scale) {
  constexpr std::size_t stack_size = std::size_t{96} << 10;
  stack_ = std::make_unique_for_overwrite<char[]>(stack_size);
  const stack_t stack{stack_.get(), 0, stack_size};
  sigaltstack(&stack, &previous_stack_);
  installed_report = this;
  struct sigaction action {};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (std::size_t place = 0; place < signals.size(); ++place)
    sigaction(signals[place], &action, &previous_[place]);
}

CrashReport::~CrashReport() {
  restore();
  sigaltstack(&previous_stack_, nullptr);
}

const char* CrashReport::nature_of_step(const Pulse& pulse, Time time) {
  return time > pulse.certain_until
             ? "a speculative step, which might have been undone (try --mode sequential)"
             : "a step that was not speculative";
}

void CrashReport::restore() const {
  for (std::size_t place = 0; place < signals.size(); ++place)
    sigaction(signals[place], &previous_[place], nullptr);
}

void CrashReport::handle(int signal, siginfo_t* info, void* machine) {
  if (MemoryWatch::takes_fault(*info)) return;
  if (info->si_code > 0) StepGuard::consider_signal(Mishap::fault, machine);
  const CrashReport& report = *installed_report;
  report.restore();
  if (const Lp* lp = std::exchange(context.lp, nullptr)) {  // so that no more text is held
    const OutsideHeap outside;
    show_held_text();
    std::array<char, 256> text;
    const char* end =
        fmt::format_to_n(text.data(), text.size(), "simwarp: LP {} crashed ({}) at time {:.15g}, in {}\n",
                         lp->id(), name_of_signal(signal), lp->now() * report.time_scale_,
                         nature_of_step(report.pulse_, lp->now()))
            .out;
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, text.data(), static_cast<std::size_t>(end - text.data()));
  }
  context.heap = nullptr;  // the next handler may allocate, and the LP's heap may be what is broken
  // A real fault comes again on return, with its address for a debugger or a sanitizer.
  if (info->si_code <= 0) raise(signal);
}

}  // namespace simwarp::detail
