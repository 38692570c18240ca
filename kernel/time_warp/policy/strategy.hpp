// Applies the rules to the surveys of a run. Every rank has a copy and gives it the same surveys, so all
// decide alike without a word.
#pragma once

#include <simwarp/detail/kernel/time_warp/policy/rules.hpp>
#include <simwarp/detail/kernel/time_warp/policy/tuning.hpp>

#include <deque>
#include <optional>

namespace simwarp::detail {

struct Tactics {
  bool saves = true;            // or else a rank takes only steps that the lookahead makes safe
  Time lookahead = 0;           // between ranks
  bool is_learned = false;      // the lookahead, which may then be wrong
  bool spares_interior = true;  // LPs far from other ranks need not be saved
  double wait_seconds = 0;
};

class Strategy {
 public:
  Strategy(Time declared_lookahead, std::int64_t lps, int ranks, bool ranks_are_near, bool is_restless);

  const Tactics& tactics() const { return tactics_; }

  void take(const Survey& survey, Time gvt, double progress);

  bool is_losing() const { return marks_.size() > 1 && rules::is_losing(later_half()); }
  double speed_up() const { return rules::speed_up(later_half()); }

  /// The run's speed so far says nothing of what is to come.
  void forget_speed() { marks_.clear(); }

  /// Nor does its pace, and it saves until it has learned again.
  void start_afresh();

  /// No guess is made until GVT has passed `time`, and none at all after a few wrong ones.
  void note_wrong_guess(Time time);

 private:
  struct Mark {
    Survey survey;
    double progress;
    Time gvt;
  };

  void measure_pace(const Mark& now);
  Time lookahead_from(ShortDelays delays, Time gvt) const;
  rules::Stretch later_half() const;

  const Time declared_;
  const double lps_;
  const int ranks_;
  const bool ranks_are_near_;
  const bool is_restless_;

  Tactics tactics_;
  int wrong_guesses_ = 0;
  Time distrust_until_ = 0;
  std::uint64_t surveys_ = 0;

  // All fade, so that their ratios are recent.
  struct {
    double steps_standing = 0, steps_taken = 0, seconds = 0;
    Time time = 0;
  } recent_;
  std::optional<Mark> paced_at_;

  std::optional<double> building_seconds_;
  std::deque<Mark> marks_;  // they span the later half of the run
};

}  // namespace simwarp::detail
