// While it lives, SIGINT, SIGTERM and SIGUSR1 call interrupt().
#pragma once

#include <array>
#include <csignal>

namespace simwarp::detail {

class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};
  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace simwarp::detail
