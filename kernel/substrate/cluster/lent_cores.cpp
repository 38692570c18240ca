#include <simwarp/detail/kernel/substrate/cluster/lent_cores.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

namespace simwarp::detail {
namespace {

constinit thread_local LentCores* lent_to_this_thread = nullptr;

struct SharedTasks {
  void take() {
    for (std::size_t number = next++; number < count; number = next++) task(number);
  }

  std::size_t count;
  const std::function<void(std::size_t)>& task;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> built_statics = false;
};

void* help_with(void* argument) {
  SharedTasks& tasks = *static_cast<SharedTasks*>(argument);
  tasks.take();
  if (statics_built() > 0) tasks.built_statics = true;
  return nullptr;
}

// A std::thread could not be given a stack, and would start on the one core that this rank is bound to.
// The attributes keep a stale pointer, so they need a frame that can be wiped.
[[gnu::noinline]] bool start_helper(pthread_t& thread, std::span<std::byte> stack, const cpu_set_t& cores,
                                    SharedTasks& tasks) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const bool has_started = pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0 &&
                           pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores) == 0 &&
                           pthread_create(&thread, &attributes, help_with, &tasks) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

}  // namespace

LentCores::LentCores(const Cluster& machine) : outer_(std::exchange(lent_to_this_thread, this)) {
  if (machine.size() == 1) return;
  sched_getaffinity(0, sizeof cores_, &cores_);
  MPI_Allreduce(MPI_IN_PLACE, &cores_, sizeof cores_, MPI_BYTE, MPI_BOR, Communicator::of(machine).handle);
  threads_ = static_cast<std::size_t>(std::clamp(CPU_COUNT(&cores_), 1, machine.size()));
}

LentCores::~LentCores() { lent_to_this_thread = outer_; }

LentCores& LentCores::current() { return *lent_to_this_thread; }

void LentCores::share(std::size_t tasks, const std::function<void(std::size_t)>& task) {
  SharedTasks shared{tasks, task};
  std::array<pthread_t, InputArena::lanes> helpers{};
  std::size_t started = 0;
  while (started + 1 < std::min({threads_, tasks, helpers.size()}) &&
         start_helper(helpers[started], InputArena::stack_of_helper(started), cores_, shared))
    ++started;
  shared.take();
  for (std::size_t helper = 0; helper < started; ++helper) pthread_join(helpers[helper], nullptr);
  helpers_built_statics_ = helpers_built_statics_ || shared.built_statics;
  wipe_stack<depth_of_mpi>();
}

}  // namespace simwarp::detail
