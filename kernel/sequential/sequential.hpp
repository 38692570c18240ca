// The sequential engine: one queue, no saving, no MPI. It defines the right answer.
#pragma once

#include <simwarp/detail/kernel/population/handover.hpp>
#include <simwarp/detail/kernel/population/watch.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>

#include <optional>

namespace simwarp::detail {

/// Runs from the last checkpoint or the start, and passes on only the effects that `run` has not reported
/// yet. If the job `has_more_ranks` and the model outgrows this one, it returns nothing: the run must start
/// over.
std::optional<Outcome> run_sequential(const Model& model, const Options& options, Watch& watch, Handover& run,
                                      bool has_more_ranks = false);

}  // namespace simwarp::detail
