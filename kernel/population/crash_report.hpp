// Unless the step can be abandoned, says which LP has crashed, and then lets the crash take its course.
#pragma once

#include <simwarp/detail/kernel/population/watch.hpp>

#include <array>
#include <csignal>
#include <memory>
#include <string>
#include <string_view>

namespace simwarp::detail {

class CrashReport {
 public:
  CrashReport(const Pulse& pulse, double time_scale);
  ~CrashReport();
  CrashReport(const CrashReport&) = delete;
  CrashReport& operator=(const CrashReport&) = delete;

  static constexpr const char* certain_step = "a step that was not speculative";

  /// That, or "a speculative step ...".
  static const char* nature_of_step(const Pulse& pulse, Time time);

  /// The sentence for a crash of the running LP.
  static std::string describe_step(std::string_view cause, std::string_view nature);

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

  static void handle(int signal, siginfo_t* info, void* context);
  void restore() const;

  const Pulse& pulse_;
  double time_scale_;
  std::array<struct sigaction, signals.size()> previous_{};
  stack_t previous_stack_{};
  std::unique_ptr<char[]> stack_;  // the crash may be an overflow of the real one
};

}  // namespace simwarp::detail
