#include <simwarp/detail/kernel/time_warp/policy/drift.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {

int Drift::take(const std::vector<RankLoad>& loads, double elapsed, double lost, std::uint64_t moves) {
  constexpr double far_above_mean = 1.2;
  constexpr double far_livelier = 1.2;
  constexpr double tolerated_share_lost = 0.05;
  constexpr int most_runs_per_rank = 32;
  const auto busiest = std::ranges::max_element(loads, {}, &RankLoad::later);
  const auto rank = static_cast<std::size_t>(busiest - loads.begin());
  if (runs_per_rank_ > most_runs_per_rank) return 0;
  if (!start_ || lost - start_->lost < tolerated_share_lost * (elapsed - start_->elapsed))
    start_ = Start{elapsed, lost, moves, rank};
  start_->has_wandered_since |= rank != start_->busiest && busiest->later > far_above_mean;
  // LPs that are alike gain nothing from being mixed: then it is the ranks' speeds that swing.
  const auto [calmest, liveliest] = std::ranges::minmax_element(loads, {}, &RankLoad::steps_per_lp);
  start_->lps_have_differed_since |= liveliest->steps_per_lp > far_livelier * calmest->steps_per_lp;
  if (!start_->lps_have_differed_since) return 0;
  // A skew that stays is settled in a few moves. A slow rank must not be dealt an equal share.
  const auto [quickest, slowest] = std::ranges::minmax_element(loads, {}, &RankLoad::step_seconds);
  if (moves - start_->moves < (start_->has_wandered_since ? 2 : 5) ||
      slowest->step_seconds > 2 * quickest->step_seconds)
    return 0;
  start_.reset();
  return std::exchange(runs_per_rank_, 2 * runs_per_rank_);
}

}  // namespace simwarp::detail
