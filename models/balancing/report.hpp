// The reports of `simwarp balance`.
#pragma once

#include <iosfwd>

#include "models/balancing/balances.hpp"
#include "models/balancing/comparison.hpp"

namespace simwarp::balancing {

struct Answer {
  const Assignment& recommended() const { return balances.candidates[comparison.recommended].assignment; }

  /// The one that was given, or else the shortest that was found.
  Micros takt() const { return goal.takt.value_or(static_cast<Micros>(balances.value)); }

  const TaskList& list;
  Goal goal;
  Balances balances;
  LineSettings settings;
  Comparison comparison;
};

void write_text(std::ostream& out, const Answer& answer);

/// As members of an object that is open.
void write_json(JsonWriter& json, const Answer& answer);

/// `file` is that of the tasks.
void write_page(std::ostream& out, const Answer& answer, std::string_view file, bool partial);

/// The simulated figures of each candidate.
void write_figures_csv(std::ostream& out, const Answer& answer);

/// A row for each task of the recommended balance.
void write_assignment_csv(std::ostream& out, const Answer& answer);

}  // namespace simwarp::balancing
