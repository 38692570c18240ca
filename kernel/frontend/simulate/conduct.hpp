// simulate(), with what only the library and its tests may choose.
#pragma once

#include <simwarp/detail/kernel/frontend/simulate/isolated_run.hpp>
#include <simwarp/detail/kernel/time_warp/policy/tuning.hpp>

namespace simwarp::detail {

Results conduct(const Model& model, const Options& options, const Cluster& cluster, const RunSetting& setting,
                Tuning tuning = {});

}  // namespace simwarp::detail
