// Findings as text, JSON and CSV. The page is in page/.
#pragma once

#include <simwarp/experiments.hpp>

#include <iosfwd>

#include "models/line/experiments/findings.hpp"
#include "models/line/report/report.hpp"

namespace simwarp::line {

/// The few figures by which alternatives are compared.
struct Headline {
  Headline(const Findings& findings, const Alternative& alternative);

  Estimate throughput, wip, lead_time;
  Estimate stock;  // on hand of the stock being optimised, or else wip
  Estimate cost;   // of that stock; or else the first with a cost. Alternatives compare long_run_cost.
};

/// The stock whose cost is a headline.
std::optional<std::size_t> costed_stock(const Findings& findings);

/// The points of the trade-off, from the least stock to the most.
std::vector<const Alternative*> trade_off(const Findings& findings);

/// A table of the alternatives, with a header row.
std::vector<std::vector<std::string>> comparison_table(const Findings& findings);

/// The count, or `inf`.
std::string value_text(const ChosenValue& chosen);

/// Over the alternatives that did not deadlock.
Replications replications_of(const Findings& findings);

void write_findings(std::ostream& text, const Findings& findings, std::uint64_t seed);

/// As members of the open object.
void write_findings(JsonWriter& json, const Findings& findings);

void write_tidy_findings(std::ostream& out, const Findings& findings, bool partial);

}  // namespace simwarp::line
