// Watches a run from outside its steps: for crashes, for time that stands still, and for where the time goes.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/profile.hpp>

#include <atomic>
#include <cstdint>
#include <memory>

namespace simwarp::detail {

enum class Activity : std::uint8_t { stepping, saving, rollback, messages, gvt, idle };

/// What an engine tells the watch, at the price of a store.
struct Pulse {
  void set(Activity now) { activity.store(now, std::memory_order_relaxed); }

  std::atomic<Activity> activity = Activity::stepping;
  std::atomic<Time> certain_until = forever;  // later steps may yet be undone
  std::atomic<LpId> gvt_holder = -1;          // while GVT is expected to move
  std::atomic<std::uint64_t> rounds = 0;
  std::atomic<std::uint64_t> steps_abandoned = 0;
  std::atomic<bool> is_writing = false;  // output, whose reader may pause
  std::atomic<bool> is_stopping = false;

  // What the watch tells the engine.
  std::atomic<double> step_seconds = 0;  // of a step that is overdue
  std::atomic<bool> must_quit = false;   // the run is to stop, and has stood still since
};

/// Watches the calling thread while it exists. A crash or a stall ends the process, with a message.
/// A step that is overdue gets SIGURG, for a StepGuard to consider.
class Watch {
 public:
  Watch(const Model& model, const Options& options, int rank = 0);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  /// Fills in the times sampled so far, if the options asked for them.
  void report(RankProfile& profile) const;

  Pulse pulse;

 private:
  struct State;
  friend class Watchdog;
  std::unique_ptr<State> state_;
};

}  // namespace simwarp::detail
