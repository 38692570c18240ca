// Activating and interrupting a process of another LP. Each statement is a message, and takes effect on
// arrival.
#pragma once

#include <simwarp/detail/lp/process/when.hpp>

#include <cstdint>
#include <string_view>

namespace simwarp {

/// The address of a process on any LP. It is a plain value, and can travel in a message.
class RemoteProcess {
 public:
  /// None: statements on it do nothing.
  RemoteProcess() = default;

  /// The process that `lp` has published under `name` by the time that a statement arrives there.
  RemoteProcess(LpId lp, std::string_view name);

  /// The address of a process of this LP. It keeps a created process alive until it terminates.
  explicit RemoteProcess(Process& process);

  LpId lp() const { return lp_; }
  explicit operator bool() const { return key_ != 0; }
  friend bool operator==(const RemoteProcess&, const RemoteProcess&) = default;

  void interrupt(Moment moment, int cause = 0) const { post(Verb::interrupt, moment, cause); }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& lp_& key_;
  }

 private:
  enum class Verb : std::int32_t { activate, reactivate, interrupt };
  struct Statement;
  class Directory;

  friend void publish(Process& process, std::string_view name);
  friend void schedule(RemoteProcess process, Moment moment);
  friend void reschedule(RemoteProcess process, Moment moment);

  void post(Verb verb, Moment moment, int cause) const;

  LpId lp_ = -1;
  std::uint64_t key_ = 0;
};

/// Lets other LPs name a process of this one. Throws SchedulingError if a living process has the name.
void publish(Process& process, std::string_view name);

/// At `moment` the process is scheduled, if it is idle then. The errors are those of send().
void schedule(RemoteProcess process, Moment moment = delay(0));

/// The same, but a process that has a notice then is moved.
void reschedule(RemoteProcess process, Moment moment = delay(0));

/// The same two in Simula's words. They never suspend the caller.
Switch activate(RemoteProcess process, Moment moment = delay(0));
Switch reactivate(RemoteProcess process, Moment moment = delay(0));

}  // namespace simwarp
