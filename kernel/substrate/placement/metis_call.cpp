#include <simwarp/detail/kernel/substrate/placement/metis_call.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace simwarp::detail {
namespace {

std::mutex metis_owner;
std::atomic<pthread_t> thread_in_metis{};
std::atomic<bool> is_in_metis = false;

const OwnVariables variables_of_metis_calls([](OwnVariables::List& list) {
  list.add(metis_owner, thread_in_metis, is_in_metis);
});

}  // namespace

MetisCall::MetisCall()
    : turn_(metis_owner), generator_before_(initstate(1, generator_.data(), generator_.size())) {
  sigset_t terminate;
  sigemptyset(&terminate);
  sigaddset(&terminate, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &terminate, &mask_);
  sigaction(SIGTERM, nullptr, &on_terminate_);
  sigaction(SIGABRT, nullptr, &on_abort_);
  thread_in_metis = pthread_self();
  is_in_metis = true;
}

MetisCall::~MetisCall() {
  sigaction(SIGTERM, &on_terminate_, nullptr);
  sigaction(SIGABRT, &on_abort_, nullptr);
  setstate(generator_before_);
  is_in_metis = false;
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

}  // namespace simwarp::detail

// It takes the place of the handler in a shared METIS. Any other thread, such as one of MPI's, would get the
// blocked SIGTERM and jump into nothing, so it passes the signal on to wait there.
extern "C" [[gnu::weak, gnu::used]] void gk_sigthrow(int signal) {
  using namespace simwarp::detail;
  if (signal == SIGTERM && is_in_metis) {
    pthread_kill(thread_in_metis, SIGTERM);  // NOLINT(*-bad-signal-to-kill-thread): METIS catches it
  } else {
    reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "gk_sigthrow"))(signal);
  }
}
