// The sequential engine: one queue, no saving, no MPI. It defines the right answer.
#pragma once

#include <simwarp/detail/kernel/population/handover.hpp>
#include <simwarp/detail/kernel/population/watch.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>

#include <optional>

namespace simwarp::detail {

/// When the sequential engine leaves a run to Time Warp.
struct HandOverWhen {
  std::size_t lp_bytes_exceed = SIZE_MAX;  // in a run of some length; the LPs go with it
  bool ranks_do_better = false;  // as memory runs out, or it misses its pace; the run must then start over
};

/// Runs on with the LPs of `run`, or else from the last checkpoint or the start, and passes on only the
/// effects that `run` has not reported yet. Returns nothing if it hands the run over.
std::optional<Outcome> run_sequential(const Model& model, const Options& options, Watch& watch, Handover& run,
                                      HandOverWhen when = {});

}  // namespace simwarp::detail
