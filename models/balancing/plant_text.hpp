// Writes a balance as a plant for `simwarp line`: stations in series, of which the first never lacks a part.
#pragma once

#include <string>

#include "models/balancing/tasks.hpp"

namespace simwarp::balancing {

struct LineSettings {
  Coupling coupling;
  Micros takt = 0;  // of a paced line
  Micros warmup = 0;
  Micros length = 0;
  std::uint64_t replications = 1;
};

/// Counts from 0, and gives "station 1".
std::string station_name(std::size_t station);

std::string study_text(const TaskList& list, const Assignment& assignment, const LineSettings& settings);

/// A station table has no place for a mix, nor for settings other than the buffers.
std::string station_table_text(const TaskList& list, const Assignment& assignment,
                               const LineSettings& settings);

/// "a, b, c", on one line.
std::string names_of(const TaskList& list, const std::vector<TaskId>& tasks);

}  // namespace simwarp::balancing
