// Doubles the limit until it is enough, and then halves the gap. Each limit gets more replications until its
// paired runs show on which side of the goal it lies.
#include "models/line/questions/search/searches.hpp"

#include <algorithm>
#include <cmath>

namespace simwarp::line {
namespace {

struct LimitTest {
  bool enough = false;
  bool sure = true;
};

LimitTest test_limit(Sampler& sampler, std::int64_t limit, std::int64_t no_limit, double share) {
  constexpr double rounding = 1e-9;
  for (std::size_t replications = 6;; replications *= 2) {
    sampler.sample({{limit}, {no_limit}}, replications);
    const auto limited = sampler.scores({limit}, replications);
    const auto unlimited = sampler.scores({no_limit}, replications);
    Estimate surplus;
    for (std::size_t run = 0; run < replications; ++run)
      surplus.add(limited[run] - (share - rounding) * unlimited[run]);
    // A wrong turn is never undone, so the interval must clear the goal by half its width again.
    const bool sure = std::abs(surplus.mean()) >= 1.5 * surplus.ci95();
    if (sure || 2 * replications > sampler.runs_left() / 2)
      return {surplus.mean() >= 0, sure || surplus.differs_from_zero()};
  }
}

}  // namespace

void search_limit(Sampler& sampler, std::int64_t least, std::int64_t no_limit, double share,
                  Verdict& verdict) {
  constexpr std::int64_t highest = 1'000'000'000;
  std::int64_t too_low = least - 1;
  std::int64_t enough = no_limit;
  bool sure_of_too_low = true;
  bool sure_of_enough = true;
  verdict.best = {enough};
  while (too_low + 1 < enough && too_low < highest) {
    const bool doubles = enough == no_limit && 2 * too_low < no_limit;
    const std::int64_t limit =
        doubles ? std::clamp(2 * too_low, least, highest) : too_low + (enough - too_low) / 2;
    const std::int64_t tried = std::max(limit, too_low + 1);
    const LimitTest test = test_limit(sampler, tried, no_limit, share);
    (test.enough ? enough : too_low) = tried;
    (test.enough ? sure_of_enough : sure_of_too_low) = test.sure;
    verdict.best = {enough};
  }
  verdict.separated = sure_of_enough && sure_of_too_low;
  if (!sure_of_enough) {
    verdict.runner_up = Choice{enough + 1};
  } else if (too_low >= least) {
    verdict.runner_up = Choice{too_low};
  }
}

}  // namespace simwarp::line
