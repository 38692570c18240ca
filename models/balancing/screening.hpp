// Estimates what a balance makes from the recursion of its departure times, to choose those worth simulating.
#pragma once

#include <vector>

#include "models/balancing/tasks.hpp"

namespace simwarp::balancing {

/// Every balance meets the same parts and the same random numbers.
class Screening {
 public:
  explicit Screening(const TaskList& list);

  /// The mean time from one finished part to the next. Only a paced line heeds `takt`.
  double interval_of(const Assignment& assignment, const Coupling& coupling, Micros takt) const;

 private:
  /// What a station takes for each part.
  std::vector<double> times_at(std::size_t station, const std::vector<TaskId>& tasks) const;

  double paced_interval(const std::vector<std::vector<TaskId>>& stations, Micros takt) const;
  double buffered_interval(const std::vector<std::vector<TaskId>>& stations, std::size_t places) const;

  const TaskList& list_;
  std::vector<std::size_t> products_;  // of the parts
  std::vector<double> normal_draws_;   // each station starts at another place in them
};

}  // namespace simwarp::balancing
