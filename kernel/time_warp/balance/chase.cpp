#include <simwarp/detail/kernel/time_warp/balance/chase.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {

int Chase::take(const std::vector<RankLoad>& loads, double elapsed, double lost, std::uint64_t moves) {
  constexpr double far_above_mean = 1.2;
  constexpr double tolerated_share_lost = 0.1;
  constexpr int most_runs_per_rank = 32;
  const auto busiest = std::ranges::max_element(loads, {}, &RankLoad::later);
  const auto rank = static_cast<std::size_t>(busiest - loads.begin());
  if (busiest->later < far_above_mean || runs_per_rank_ > most_runs_per_rank) return 0;
  if (!start_ || lost - start_->lost < tolerated_share_lost * (elapsed - start_->elapsed)) {
    start_ = {elapsed, lost, moves, rank};
    has_wandered_ = false;
  }
  has_wandered_ = has_wandered_ || rank != start_->busiest;
  // A skew that stays is settled in a few moves. A slow rank must not be dealt an equal share.
  const auto [quickest, slowest] = std::ranges::minmax_element(loads, {}, &RankLoad::step_seconds);
  if (moves - start_->moves < (has_wandered_ ? 2 : 5) || slowest->step_seconds > 2 * quickest->step_seconds)
    return 0;
  start_.reset();
  return std::exchange(runs_per_rank_, 2 * runs_per_rank_);
}

}  // namespace simwarp::detail
