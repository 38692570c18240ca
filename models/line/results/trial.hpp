// A plant as one run of an experiment.
#pragma once

#include <functional>
#include <memory>
#include <simwarp/experiments.hpp>

#include "models/line/results/run.hpp"

namespace simwarp::line {

/// Its measurements are flatten() of the run's figures, and a deadlock is a DeadlockError. `inspect` sees the
/// figures last, on the rank that ran the trial, and may take what it wants from them.
Trial trial_of(std::shared_ptr<const Plant> plant, const RunSettings& settings = {},
               std::function<void(Figures&)> inspect = {});

}  // namespace simwarp::line
