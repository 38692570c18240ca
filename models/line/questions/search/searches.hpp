// The three searches. Each keeps `verdict` up to date, so that an interruption leaves the best so far.
#pragma once

#include "models/line/questions/search/sampler.hpp"

namespace simwarp::line {

/// `total` in proportion to `weights` (evenly if all are 0), with no part below `least`, which must fit.
Choice share_out(std::int64_t total, const Choice& weights, const Choice& least);

/// Moves places between buffers for the highest score. It starts from `verdict.best`.
void search_buffers(Sampler& sampler, const Choice& least, Verdict& verdict);

/// Finds the least limit from `least` on whose score is at least `share` of that of `no_limit`. The score
/// must not fall as the limit rises. The runner-up is the nearest limit on the other side of any doubt.
void search_limit(Sampler& sampler, std::int64_t least, std::int64_t no_limit, double share,
                  Verdict& verdict);

/// Reorder points and levels to order up to, as {reorder_at, order_up_to}.
struct PolicySpace {
  std::int64_t unit = 1;  // all draws are multiples of it, so other values gain nothing
  std::int64_t lowest_reorder = 0;
  std::int64_t highest_level = 0;

  bool holds(const Choice& policy) const {
    return policy[0] >= lowest_reorder && policy[0] < policy[1] && policy[1] >= 0 &&
           policy[1] <= highest_level;
  }
};

/// Starts near `verdict.best`.
void search_policy(Sampler& sampler, const PolicySpace& space, Verdict& verdict);

}  // namespace simwarp::line
