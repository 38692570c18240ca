// Decides when moving LPs will repay its cost. Every rank has a copy, and gives it the same surveys.
//
// A rank's load is the time that it spends on steps that stand, so a slow rank looks like a busy one. The
// ranks lose what the busiest has above the mean. They move once they have lost several times the cost of a
// move, in two periods running. Each move that does not help makes them twice as patient.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <cstdint>
#include <optional>

namespace simwarp::detail {

class Imbalance {
 public:
  enum class Finding : std::uint8_t {
    none,    // the period goes on
    even,    // this and the next two begin a new one
    sample,  // busy ranks should find out where their time goes
    move,
  };

  Imbalance(int ranks, std::int64_t lps) : ranks_(ranks), lps_(static_cast<double>(lps)) {}

  /// `seconds_left` is a guess for the rest of the run, or forever if there is none.
  Finding take(const Survey& survey, double seconds_left);

  /// After Finding::move. `seconds` is what that took, or 0 if nothing was moved.
  void note_outcome(double seconds, double elapsed);

  /// How long the period after Finding::sample lasts.
  double sampling_seconds() const { return sampling_seconds_; }

  /// In wall seconds, up to the latest finding.
  double elapsed() const { return period_began_.value_or(0); }
  double lost() const { return lost_; }

  /// Whether a first few moves may yet make the run faster.
  bool may_yet_help() const { return is_uneven_ && tries_ < 3; }

 private:
  double cost_of_move(const Survey& survey) const;
  void judge_last_move(double share_lost);

  double ranks_;
  double lps_;
  std::optional<double> period_began_;
  double sampling_seconds_ = 0;  // 0 outside that period
  double expected_cost_ = 0;
  double measured_cost_ = 0;
  double patience_ = 1;
  double lost_ = 0;
  double share_lost_before_move_ = 0;  // 0 once the move has been judged
  bool is_uneven_ = false;
  int tries_ = 0;
};

}  // namespace simwarp::detail
