#include <simwarp/detail/kernel/population/crash_report.hpp>

#include <simwarp/detail/kernel/population/isolation/memory_watch.hpp>
#include <simwarp/detail/kernel/population/last_words.hpp>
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
  constexpr std::size_t stack_size = std::size_t{256} << 10;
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
             : certain_step;
}

std::string CrashReport::describe_step(std::string_view cause, std::string_view nature) {
  const Lp& lp = running_lp();
  std::string text =
      fmt::format("LP {} crashed ({}) at time {}, in {}", lp.id(), cause, show_time(lp.now()), nature);
  if (context.running != nullptr) text += ", while process " + context.running->name() + " ran";
  const Event* const* const message = context.run->message_of_step;
  if (lp.last_step.sent_at >= 0 && message != nullptr && *message != nullptr &&
      (*message)->key == lp.last_step)
    text += " (the step took the " + show_message(**message) + ")";
  return text;
}

void CrashReport::restore() const {
  for (std::size_t place = 0; place < signals.size(); ++place)
    sigaction(signals[place], &previous_[place], nullptr);
}

void CrashReport::handle(int signal, siginfo_t* info, void* machine) {
  if (MemoryWatch::takes_fault(*info)) return;
  if (info->si_code > 0) StepGuard::consider_signal(Mishap::fault, machine, name_of_signal(signal));
  const CrashReport& report = *installed_report;
  report.restore();
  if (const Lp* lp = context.lp) {
    // The first version takes no memory, and stands if the second cannot be made.
    std::array<char, 1024> text;
    const char* const nature = nature_of_step(report.pulse_, lp->now());
    auto size =
        fmt::format_to_n(text.data(), text.size(), "simwarp: LP {} crashed ({}) at time {:.15g}, in {}\n",
                         lp->id(), name_of_signal(signal), lp->now() * report.time_scale_, nature)
            .out -
        text.data();
    say_last_words([&] {
      std::string whole = describe_step(name_of_signal(signal), nature);
      size = fmt::format_to_n(text.data(), text.size(), "simwarp: {:.1000}\n", whole).out - text.data();
      return whole;
    });
    context.lp = nullptr;  // so that no more text is held
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), static_cast<std::size_t>(size));
  }
  context.heap = nullptr;  // the next handler may allocate, and the LP's heap may be what is broken
  // A real fault comes again on return, with its address for a debugger or a sanitizer.
  if (info->si_code <= 0) raise(signal);
}

}  // namespace simwarp::detail
