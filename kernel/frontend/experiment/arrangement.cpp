#include <simwarp/detail/kernel/frontend/experiment/arrangement.hpp>

#include <algorithm>

namespace simwarp::detail {

// Whole runs side by side lose nothing to rollback, so Time Warp gets only the ranks that they leave over.
bool depends_on_model(const Options& options, int ranks, std::uint64_t runs) {
  return options.mode == Mode::automatic && !options.system_allocator && runs > 0 &&
         runs <= static_cast<std::uint64_t>(ranks / 2);
}

int useful_ranks(const Trial& trial) {
  constexpr LpId least_lps_a_rank = 32;  // with fewer, a rank seldom has work that no other rank will undo
  if (trial.useful_ranks > 0) return trial.useful_ranks;
  return static_cast<int>(std::clamp<LpId>(trial.model.lps / least_lps_a_rank, 1, 1 << 30));
}

Arrangement arrange(const Options& options, int ranks, std::uint64_t runs, int useful_ranks) {
  if (options.mode == Mode::optimistic) return {1, ranks};
  const auto groups = static_cast<int>(std::clamp<std::uint64_t>(runs, 1, ranks));
  const int each = depends_on_model(options, ranks, runs) ? std::min(ranks / groups, useful_ranks) : 1;
  return {groups, each};
}

}  // namespace simwarp::detail
