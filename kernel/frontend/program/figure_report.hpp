// The report that any model gets: its named figures and statistics, as text, JSON and CSV.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/program/session.hpp>

#include <simwarp/detail/kernel/frontend/program/breakdown.hpp>
#include <vector>

namespace simwarp::detail {

/// `scenarios` has the estimates for each scenario of the sweep.
void write_figures(Session& session, const Sweep& sweep, const std::vector<Breakdown>& scenarios);

/// The text alone.
void write_figures(std::ostream& text, const Sweep& sweep, const std::vector<Breakdown>& scenarios);

}  // namespace simwarp::detail
