// The cores of the ranks that wait while one loads for their machine.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <sched.h>

#include <cstddef>
#include <functional>

namespace simwarp::detail {

class LentCores {
 public:
  /// Collective. They are the calling thread's current() while it exists.
  explicit LentCores(const Cluster& machine);
  ~LentCores();
  LentCores(const LentCores&) = delete;
  LentCores& operator=(const LentCores&) = delete;

  static LentCores& current();

  /// The other ranks need them again.
  void give_back() { threads_ = 1; }

  /// Calls `task` once with each number below `tasks`, here or on another thread. It must not throw.
  void share(std::size_t tasks, const std::function<void(std::size_t)>& task);

  bool helpers_built_statics() const { return helpers_built_statics_; }

 private:
  LentCores* outer_;
  cpu_set_t cores_{};
  std::size_t threads_ = 1;
  bool helpers_built_statics_ = false;
};

}  // namespace simwarp::detail
