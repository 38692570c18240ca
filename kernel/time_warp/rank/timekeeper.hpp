// Divides the time of a rank's turns between steps, mail and waiting, for the throttle and the surveys.
#pragma once

#include <simwarp/detail/kernel/time_warp/rank/rank.hpp>

#include <algorithm>
#include <optional>

namespace simwarp::detail {

class Timekeeper {
 public:
  explicit Timekeeper(Rank& rank) : rank_(rank), now_(rank.transport.clock()), worked_at_(now_) {}

  /// As of the end of the last turn.
  double now() const { return now_; }
  double idle_seconds() const { return now_ - worked_at_; }

  /// The time since then belongs to no turn.
  void skip() { now_ = rank_.transport.clock(); }

  void begin_steps() { undoing_ = rank_.seen.undoing_seconds; }

  // The clock costs as much as a step, so the time for mail is only sampled.
  void begin_mail(std::uint32_t steps) {
    undoing_ = rank_.seen.undoing_seconds - undoing_;
    mail_began_ =
        steps > 0 && ++working_turns_ % 8 == 0 ? std::optional(rank_.transport.clock()) : std::nullopt;
  }

  /// Returns how long it took.
  double end_turn(std::uint32_t steps) {
    const double began = std::exchange(now_, rank_.transport.clock());
    const double seconds = now_ - began;
    if (steps == 0) return seconds;
    worked_at_ = now_;
    if (mail_began_ && seconds > 0) mail_share_ += ((now_ - *mail_began_) / seconds - mail_share_) / 8;
    constexpr double seconds_around_steps = 100e-9;
    const double stepping = std::max(seconds * (1 - mail_share_) - undoing_, seconds / 16);
    rank_.seen.stepping_seconds += std::max(stepping - seconds_around_steps, stepping / 4);
    rank_.seen.busy_seconds += std::max(seconds - undoing_, stepping);
    rank_.throttle.note_mail(seconds * mail_share_);
    rank_.throttle.note_work(steps, stepping);
    return seconds;
  }

 private:
  Rank& rank_;
  double now_;
  double worked_at_;
  double undoing_ = 0;
  std::optional<double> mail_began_;
  double mail_share_ = 0;  // of a turn with steps
  std::uint64_t working_turns_ = 0;
};

}  // namespace simwarp::detail
