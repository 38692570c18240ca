// The base class of an LP, and what any code inside one may ask about it.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/procedure.hpp>

namespace simwarp {

/// One SIMULATION block. Its constructor runs at time 0, and may already send and schedule.
class LogicalProcess {
 public:
  LogicalProcess() = default;
  virtual ~LogicalProcess() = default;
  LogicalProcess(const LogicalProcess&) = delete;
  LogicalProcess& operator=(const LogicalProcess&) = delete;

  /// The main program, first to run at time 0. When it returns, the LP ends. An LP need not have one.
  virtual Task main() { return {}; }

  /// Runs once when the run is over, LP by LP, with time() at its end. It may print and record.
  virtual void finish() {}
};

inline Time time() { return detail::running_lp().now(); }

/// The id of this LP.
inline LpId id() { return detail::running_lp().id(); }

inline LpId lp_count() {
  detail::running_lp();
  return detail::context.run->lps;
}

}  // namespace simwarp
