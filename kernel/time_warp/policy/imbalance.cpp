#include <simwarp/detail/kernel/time_warp/policy/imbalance.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr double tolerated_share = 0.06;   // of the busiest rank's load
constexpr double shortest_period = 0.006;  // seconds
constexpr double costs_lost_first = 3;
constexpr double least_busy_share = 0.4;  // below it the ranks wait for each other's messages, not their work

}  // namespace

// Afterwards every LP must be saved again.
double Imbalance::cost_of_move(const Survey& survey) const {
  const double guess = 200e-6 + 10e-9 * lps_ + 1e-9 * survey.model_bytes;
  return (measured_cost_ > 0 ? measured_cost_ : guess) + 0.3e-9 * survey.lp_bytes / ranks_;
}

Imbalance::Finding Imbalance::take(const Survey& survey, double seconds_left) {
  if (seconds_left == forever) seconds_left = survey.elapsed;
  const double cost = cost_of_move(survey);
  const double seconds = survey.elapsed - period_began_.value_or(-forever);
  if (seconds < (sampling_seconds_ > 0 ? sampling_seconds_ : std::max(shortest_period, 2 * cost)))
    return Finding::none;
  const double lost = survey.highest_load - survey.load / ranks_;
  const double share_lost = survey.highest_load > least_busy_share * seconds ? lost / survey.highest_load : 0;
  judge_last_move(share_lost);
  is_uneven_ = share_lost > tolerated_share && share_lost * seconds_left > 2 * costs_lost_first * cost;
  const bool has_sampled = std::exchange(sampling_seconds_, 0) > 0;
  if (is_uneven_ && !has_sampled && lost < costs_lost_first * patience_ * cost) return Finding::none;

  period_began_ = survey.elapsed;
  lost_ += share_lost > 0 ? lost : 0;
  if (!is_uneven_) return Finding::even;
  if (!has_sampled) {
    sampling_seconds_ = std::max(shortest_period, seconds / 2);
    return Finding::sample;
  }
  share_lost_before_move_ = share_lost;
  expected_cost_ = cost;
  return Finding::move;
}

void Imbalance::judge_last_move(double share_lost) {
  if (share_lost_before_move_ == 0) return;
  const bool has_helped = share_lost < 0.8 * std::exchange(share_lost_before_move_, 0);
  patience_ = has_helped ? std::max(patience_ / 1.25, 1.0) : 2 * patience_;
}

void Imbalance::note_outcome(double seconds, double elapsed) {
  ++tries_;
  period_began_ = elapsed;
  if (seconds > 0) {
    // A rank may have lost its core meanwhile.
    measured_cost_ = std::min(seconds, measured_cost_ > 0 ? 1.5 * measured_cost_ : 3 * expected_cost_ + 1e-3);
  } else {
    patience_ *= 2;
    share_lost_before_move_ = 0;
  }
}

}  // namespace simwarp::detail
