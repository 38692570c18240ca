// Decides how ranks are shared among runs: one each, all in one under Time Warp, or in groups.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/trial.hpp>

#include <cstdint>

namespace simwarp::detail {

/// Group g has the `ranks_per_run` ranks from g * ranks_per_run on. Ranks beyond the last group rest.
struct Arrangement {
  int groups = 1;
  int ranks_per_run = 1;

  bool operator==(const Arrangement&) const = default;
};

/// Whether arrange() looks at `useful_ranks`, which costs building a model.
bool depends_on_model(const Options& options, int ranks, std::uint64_t runs);

int useful_ranks(const Trial& trial);

/// The fewest ranks that hold a model and leave room for optimism, or all.
int ranks_to_hold(std::size_t model_bytes, std::size_t memory_limit, int ranks);

Arrangement arrange(const Options& options, int ranks, std::uint64_t runs, int useful_ranks,
                    int least_ranks = 1);

}  // namespace simwarp::detail
