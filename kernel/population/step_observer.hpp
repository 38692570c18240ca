// Something that is told of every step of a sequential run. A run without one pays nothing for it.
#pragma once

#include <simwarp/detail/lp/process/lp.hpp>

namespace simwarp::detail {

class StepObserver {
 public:
  /// `message` is null for notices.
  virtual void before_step(const Lp& lp, const Event* message) = 0;

  /// What the step has produced is still in the outbox.
  virtual void after_step(const Lp& lp) = 0;

 protected:
  ~StepObserver() = default;
};

}  // namespace simwarp::detail
