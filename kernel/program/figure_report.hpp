// The report that any model gets: its named figures and statistics, as text, JSON and CSV.
#pragma once

#include <simwarp/kernel/experiment/experiment.hpp>
#include <simwarp/kernel/program/formats.hpp>

#include <iosfwd>
#include <vector>

namespace simwarp::detail {

/// Plain figures are members, and those with a subject are in the list "statistics".
void write_figures(JsonWriter& json, const std::vector<FigureName>& names,
                   const std::vector<Estimate>& estimates);

void write_figures(std::ostream& text, const Estimates& summary);

}  // namespace simwarp::detail
