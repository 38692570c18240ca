// Reads what earlier builds have stored in journals, in the terms of this one.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/experiment/journal_line.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

/// The heading of version 1 is as long as that of version 2, which can thus be written over it. It does not
/// tell another build from other input.
bool is_heading_of_version_1(std::string_view heading);

/// What follows the checksum in a line of version 1. A journal of version 2 may have such lines too.
std::optional<JournalEntry> from_version_1_fields(std::string_view fields);

/// The plan's input, and then the ways in which it was written while some of its flags were defaults.
std::vector<std::string> spellings_of_input(const Plan& plan);

/// For a run that was kept with the figures of its table among its values.
void move_figures_to_table(const Scenario& scenario, JobResult& result);

}  // namespace simwarp::detail
