// Running a model once.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>
#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/results.hpp>

namespace simwarp {

/// Collective: every rank of `cluster` passes the same model and options, and gets the same results or the
/// same exception: ModelError from the model, InputError for settings that make no sense, Error otherwise. A
/// sequential run takes place on the first rank.
Results simulate(const Model& model, const Options& options = {}, const Cluster& cluster = {});

}  // namespace simwarp
