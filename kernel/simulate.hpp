// Running a model once.
#pragma once

#include <simwarp/kernel/cluster/cluster.hpp>
#include <simwarp/kernel/model.hpp>
#include <simwarp/kernel/results.hpp>

namespace simwarp {

/// Collective: every rank of `cluster` passes the same model and options, and gets the same results or the
/// same exception: ModelError from the model, InputError for settings that make no sense, Error otherwise. A
/// sequential run takes place on the first rank.
Results simulate(const Model& model, const Options& options = {}, const Cluster& cluster = {});

/// Asks the present run, and every later one, to stop at a committed time with partial results. Under Time
/// Warp one rank's call is enough for a run, and it is safe in a signal handler.
void interrupt() noexcept;

/// Whether this process has been asked to stop.
bool interrupted() noexcept;

/// Withdraws this process's request.
void clear_interrupt() noexcept;

}  // namespace simwarp
