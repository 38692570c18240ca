// The sequential engine, which defines the right answer. It saves no state.
#pragma once

#include <simwarp/kernel/engine/outcome.hpp>
#include <simwarp/kernel/model.hpp>

namespace simwarp::detail {

Outcome run_sequential(const Model& model, const Options& options);

}  // namespace simwarp::detail
