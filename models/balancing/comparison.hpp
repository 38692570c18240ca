// Simulates balances on common random numbers, and picks the one that makes most.
#pragma once

#include <simwarp/experiments.hpp>

#include <string>
#include <vector>

#include "models/balancing/plant_text.hpp"

namespace simwarp::balancing {

struct Performance {
  Estimate throughput_per_hour;
  Estimate lead_time;  // the mean, in seconds
  Estimate wip;
  Estimate difference;  // in throughput from the recommended balance, run by run
};

struct Comparison {
  std::vector<Performance> performances;
  std::size_t recommended = 0;
};

/// Counts from 0, and gives "balance 1".
std::string balance_name(std::size_t candidate);

/// A warm-up in which the line fills, and a window of some thousand parts.
LineSettings usual_settings(const TaskList& list, const Assignment& assignment, const Coupling& coupling,
                            Micros takt);

/// Collective. It runs the very text that `simwarp line` would be given.
Comparison compare_studies(Experiment& experiment, const std::vector<std::string>& studies);

}  // namespace simwarp::balancing
