// Chooses a warm-up for a model that keeps no time series. Pilot runs of the same seeds measure its
// statistics in one window of time after another, and MSER finds where their means have settled.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>

#include <functional>
#include <string>

namespace simwarp::detail {

struct ChosenWarmup {
  Time time = 0;  // multiplied by Model::time_scale
  bool settled = true;
};

/// Collective. Throws InputError if the model has no end time, or no statistic with a mean.
ChosenWarmup pilot_by_windows(Experiment& experiment, const std::string& name,
                              const std::function<Trial()>& prepare);

}  // namespace simwarp::detail
