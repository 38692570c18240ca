// The sequential engine: one queue, no saving, no MPI. It defines the right answer.
#pragma once

#include <simwarp/kernel/engine/handover.hpp>
#include <simwarp/kernel/engine/outcome.hpp>
#include <simwarp/kernel/engine/watch.hpp>
#include <simwarp/kernel/model.hpp>

#include <optional>

namespace simwarp::detail {

/// Runs from the start, and passes on only the effects that `run` has not reported yet. If the LPs grow past
/// `hand_over_bytes` in a run of some length, it returns nothing, and leaves them in `run`.
std::optional<Outcome> run_sequential(const Model& model, const Options& options, Watch& watch, Handover& run,
                                      std::size_t hand_over_bytes = SIZE_MAX);

}  // namespace simwarp::detail
