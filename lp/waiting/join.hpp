// Waiting for a process to end.
#pragma once

#include <simwarp/detail/lp/process/tie.hpp>
#include <simwarp/detail/lp/process/when.hpp>
#include <simwarp/detail/lp/waiting/waitable.hpp>

namespace simwarp {

/// What join() returns. It has a name so that a model can keep a vector of them.
class [[nodiscard("a wait begins only when awaited: write co_await")]] Join : public detail::Waitable<Join> {
 public:
  using Value = Done;

  explicit Join(Process* process);

  void open(detail::Wait& wait);
  bool ready() const { return target_.process() == nullptr; }
  Value take() const { return {}; }
  void close() noexcept;
  bool narrow(const detail::Request& /*request*/) const { return false; }
  std::string describe() const;

 private:
  detail::Joiner target_;
};

/// Waits until a process has terminated or been destroyed. It throws SchedulingError for none, and where that
/// can never be: for main, for the process itself, and for one that is joining this one.
inline Join join(detail::ProcessArgument process) { return Join(process.process); }

}  // namespace simwarp
