#include <simwarp/detail/kernel/frontend/program/signals.hpp>

#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>

#include <atomic>
#include <ctime>

namespace simwarp::detail {
namespace {

std::atomic<std::time_t> first_keyboard_stop = 0;

const OwnVariables variables_of_signals([](OwnVariables::List& list) { list.add(first_keyboard_stop); });

void on_stop_signal(int signal) {
  interrupt();
  if (signal != SIGINT) return;
  // Ctrl-C again ends the program. One signal often arrives twice, from a parent and through its group.
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_keyboard_stop.compare_exchange_strong(first, now) && now - first >= 2) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

StopSignals::StopSignals() {
  first_keyboard_stop = 0;
  for (std::size_t place = 0; place < signals.size(); ++place) {
    struct sigaction action {};
    action.sa_flags = SA_RESTART;
    // A file that outgrows its limit then gives an error, like a full disk.
    action.sa_handler = signals[place] == SIGXFSZ ? SIG_IGN : on_stop_signal;
    sigaction(signals[place], &action, &before_[place]);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t place = 0; place < signals.size(); ++place) {
    // A batch system's warning that comes while MPI shuts down should not turn success into failure.
    if (signals[place] == SIGUSR1 && before_[place].sa_handler == SIG_DFL) continue;
    sigaction(signals[place], &before_[place], nullptr);
  }
}

}  // namespace simwarp::detail
