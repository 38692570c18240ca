// METIS seeds rand(), and takes over SIGTERM and SIGABRT to leave by longjmp. So while one of these exists,
// other calls wait, a request to stop waits too, and afterwards the program's own handlers are put back with
// their flags.
#pragma once

#include <csignal>
#include <mutex>

namespace simwarp::detail {

class MetisCall {
 public:
  MetisCall();
  ~MetisCall();
  MetisCall(const MetisCall&) = delete;
  MetisCall& operator=(const MetisCall&) = delete;

 private:
  std::lock_guard<std::mutex> turn_;
  sigset_t mask_{};
  struct sigaction on_terminate_ {};
  struct sigaction on_abort_ {};
};

}  // namespace simwarp::detail
