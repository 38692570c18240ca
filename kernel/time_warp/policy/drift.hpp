// Notices that moves are only chasing a load that wanders from rank to rank.
//
// The LPs are then dealt out in turns, in short runs of ids, so that all ranks share the load wherever it
// goes. More messages cross ranks that way, so the runs are halved only if that happens again.
#pragma once

#include <simwarp/detail/kernel/time_warp/policy/transfers.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace simwarp::detail {

class Drift {
 public:
  /// Before a move, with the wall seconds so far, those of them lost to uneven loads, and the moves made.
  /// Returns how many runs each rank should be dealt, or 0 for an ordinary move.
  int take(const std::vector<RankLoad>& loads, double elapsed, double lost, std::uint64_t moves);

 private:
  struct Start {
    double elapsed;
    double lost;
    std::uint64_t moves;
    std::size_t busiest;
    bool has_wandered_since = false;
    bool lps_have_differed_since = false;
  };

  std::optional<Start> start_;
  int runs_per_rank_ = 8;
};

}  // namespace simwarp::detail
