// Findings as text, JSON and CSV. The page is in page/.
#pragma once

#include <simwarp/experiments.hpp>

#include <iosfwd>

#include "models/line/questions/headline.hpp"
#include "models/line/reports/report.hpp"

namespace simwarp::line {

/// Whether any alternative has a share of orders on time.
bool judges_orders(const Findings& findings);

/// The points of the trade-off, from the least stock to the most.
std::vector<const Alternative*> trade_off(const Findings& findings);

/// The first row is the header.
using TextTable = std::vector<std::vector<std::string>>;

TextTable comparison_table(const Findings& findings);

/// Each scenario of a sweep less the first.
TextTable difference_table(const Findings& findings);

TextTable lever_table(const Findings& findings);

/// The lines that open a report: the assumptions, how those of other files differ, and what --set changed.
void write_preamble(std::ostream& out, const Findings& findings, std::uint64_t seed);

/// The count, or `inf`.
std::string value_text(const ChosenValue& chosen);

/// Over the alternatives that did not deadlock.
Replications replications_of(const Findings& findings);

void write_findings(std::ostream& text, const Findings& findings, std::uint64_t seed);

/// As members of the open object.
void write_findings(JsonWriter& json, const Findings& findings);

void write_tidy_findings(std::ostream& out, const Findings& findings, bool partial);

}  // namespace simwarp::line
