// Whether Time Warp pays: compares the run's speed with what one rank would manage at its cost for a step.
// That is only an estimate, so a close case goes to the sequential engine, which times itself.
#pragma once

#include <simwarp/detail/kernel/population/handover.hpp>
#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <deque>
#include <optional>

namespace simwarp::detail {

class Payoff {
 public:
  explicit Payoff(int ranks) : ranks_(ranks) {}

  /// Whether starting over on the sequential engine may well end sooner. `progress` is the share of the model
  /// time that is done, or 0 if that is unknown.
  bool is_losing(const Survey& survey, double progress, bool saves);

  /// After a restart, what came before says nothing.
  void forget() { marks_.clear(); }

  /// As last estimated.
  double speed_up() const { return speed_up_; }

  /// After is_losing() has held. A sequential run that misses it does better to start over under Time Warp.
  /// A clear case has none.
  std::optional<PaceToBeat> pace_to_beat() const;

 private:
  struct Mark {
    Survey survey;
    double progress;
  };

  double ranks_;
  double speed_up_ = 0;
  double construction_seconds_ = 0;
  std::deque<Mark> marks_;  // they span the later half of the run
};

}  // namespace simwarp::detail
