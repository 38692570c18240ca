// Lays a JSON report out as tables, a row at a time.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <variant>
#include <vector>

namespace simwarp::line {

/// The first is for null.
using ReportValue = std::variant<std::monostate, double, bool, std::string>;

struct ReportCell {
  std::string column;
  ReportValue value;
};

using TakeReportRow = std::function<void(const std::string& table, const std::vector<ReportCell>& row)>;

/// Each list is a table, named by its path without `results`, such as `scenarios.stations`. Its rows start
/// with the names of the rows that they lie in. Objects give columns such as `lead_time.mean`, and an
/// estimate two: `wip` and `wip.ci95`. What lies in no list is a row of the table `totals`.
void for_each_report_row(std::istream& json, const TakeReportRow& take);

}  // namespace simwarp::line
