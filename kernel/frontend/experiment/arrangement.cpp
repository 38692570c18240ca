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

int ranks_to_hold(std::size_t model_bytes, std::size_t memory_limit, int ranks) {
  const std::size_t for_model = std::max<std::size_t>(memory_limit / 3 * 2, 1);
  return static_cast<int>(std::min<std::size_t>(model_bytes / for_model + 1, ranks));
}

Arrangement arrange(const Options& options, int ranks, std::uint64_t runs, int useful_ranks,
                    int least_ranks) {
  if (options.mode == Mode::optimistic) return {1, ranks};
  const bool must_share = least_ranks > 1 && options.mode == Mode::automatic && !options.system_allocator;
  const auto groups =
      static_cast<int>(std::clamp<std::uint64_t>(runs, 1, must_share ? ranks / least_ranks : ranks));
  if (must_share) return {groups, ranks / groups};
  const int each = depends_on_model(options, ranks, runs) ? std::min(ranks / groups, useful_ranks) : 1;
  return {groups, each};
}

}  // namespace simwarp::detail
