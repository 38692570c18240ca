#include "models/line/reports/workbook/workbook.hpp"

#include <string>

#include "models/line/reports/reports.hpp"

namespace simwarp::line {

void write_workbook(std::ostream& out, const Findings& findings, std::uint64_t seed, bool partial) {
  write_workbook(out, [&](JsonWriter& json) {
    if (partial) json.member("partial", true);
    write_findings(json, findings);
    // As text, since a spreadsheet keeps only 15 digits of a number.
    json.member("seed", std::to_string(seed)).member("plant", findings.plant->file);
    json.member("unit_of_time", "seconds");
  });
}

}  // namespace simwarp::line
