// Findings as an .xlsx workbook. Its sheets follow from the JSON report, so a new table there appears here.
#pragma once

#include <functional>
#include <iosfwd>
#include <simwarp/experiments.hpp>

#include "models/line/questions/findings.hpp"

namespace simwarp::line {

/// Throws InputError if the program was built without the library. Call it before the work starts.
void require_workbook_writer();

/// `partial` says that the runs were stopped early.
void write_workbook(std::ostream& out, const Findings& findings, std::uint64_t seed, bool partial);

/// The same for any report. `write_members` writes into an open object.
void write_workbook(std::ostream& out, const std::function<void(JsonWriter&)>& write_members);

}  // namespace simwarp::line
