// METIS seeds rand(), and takes over SIGTERM and SIGABRT to leave by longjmp. So while one of these exists,
// other calls wait, a request to stop waits too, and afterwards the program's own handlers are put back with
// their flags, and its generator as it was.
#pragma once

#include <array>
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
  alignas(int) std::array<char, 128> generator_{};  // of the size that the C library begins with
  char* generator_before_;
  sigset_t mask_{};
  struct sigaction on_terminate_ {};
  struct sigaction on_abort_ {};
};

}  // namespace simwarp::detail
