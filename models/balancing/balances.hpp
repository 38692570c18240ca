// From tasks and a goal to the few balances that are worth simulating.
#pragma once

#include <string>
#include <vector>

#include "models/balancing/tasks.hpp"

namespace simwarp::balancing {

struct Candidate {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& aim& assignment;
  }

  std::string aim;  // what it evens out, for the report
  Assignment assignment;
};

struct Balances {
  bool is_proven() const { return value == lower_bound; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& value& lower_bound& candidates;
  }

  // Stations if the goal is a takt, and otherwise the takt in microseconds.
  std::int64_t value = 0;
  std::int64_t lower_bound = 0;

  /// They differ, and have the same number of stations. The first has the shortest longest load, and the
  /// others promise most output.
  std::vector<Candidate> candidates;
};

struct Allowance {
  double search_seconds = 0;
  double all_seconds = 0;  // with the levelling
  std::size_t candidates = 1;
};

/// Throws InputError if no balance can meet the goal.
void check_goal(const TaskList& list, const Goal& goal);

/// It ends early after interrupt(). Times that do not vary get one candidate.
Balances find_balances(const TaskList& list, const Goal& goal, const Coupling& coupling,
                       const Allowance& allowance);

}  // namespace simwarp::balancing
