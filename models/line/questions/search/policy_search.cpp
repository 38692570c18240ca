// A pattern search over the reorder point and the level, with steps that grow while they gain and shrink when
// they do not. A race among the nearest neighbours ends it.
#include "models/line/questions/search/searches.hpp"

#include <algorithm>
#include <set>

namespace simwarp::line {
namespace {

/// The policy itself comes first.
std::vector<Choice> policies_around(const Choice& policy, const PolicySpace& space, std::int64_t step) {
  std::vector<Choice> policies;
  for (const std::int64_t reorder : {0, -1, 1}) {
    for (const std::int64_t level : {0, -1, 1}) {
      Choice other{policy[0] + reorder * step * space.unit, policy[1] + level * step * space.unit};
      if (space.holds(other)) policies.push_back(std::move(other));
    }
  }
  return policies;
}

Choice nearest_policy(const Choice& policy, const PolicySpace& space) {
  const auto whole_units = [&](std::int64_t items) { return items / space.unit * space.unit; };
  const std::int64_t level = whole_units(std::clamp<std::int64_t>(policy[1], 0, space.highest_level));
  return {std::max(std::min(whole_units(policy[0]), level - space.unit), space.lowest_reorder), level};
}

}  // namespace

void search_policy(Sampler& sampler, const PolicySpace& space, Verdict& verdict) {
  constexpr std::size_t neighbours = 8;
  constexpr double negligible = 1e-3;  // cost is flat around its least
  Choice& policy = verdict.best;
  policy = nearest_policy(policy, space);
  for (const std::size_t replications : {2, 6}) {
    // The second pass starts wide again, to get out of a hollow that noise or batch sizes made.
    for (std::int64_t step = std::max<std::int64_t>(policy[1] / space.unit / 4, 4); step > 0;) {
      if (replications > 2 && !sampler.affords(neighbours * replications, 0.7)) break;
      const Choice best = sampler.best_of(policies_around(policy, space, step), replications);
      step = best == policy ? step / 2 : std::min(2 * step, space.highest_level / space.unit);
      policy = best;
    }
  }
  for (std::set<Choice> raced; raced.insert(verdict.best).second;) {
    if (raced.size() > 1 && !sampler.affords(neighbours * 6)) return;
    verdict = sampler.race(policies_around(verdict.best, space, 1), 6, negligible);
  }
}

}  // namespace simwarp::line
