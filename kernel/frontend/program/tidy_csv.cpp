#include <simwarp/detail/kernel/frontend/program/tidy_csv.hpp>

#include <simwarp/detail/kernel/frontend/program/formats.hpp>

#include <ostream>

namespace simwarp {

TidyCsv::TidyCsv(std::ostream& out, const std::vector<std::string>& settings) : out_(out) {
  begin_scenario("scenario", settings);
  out_ << scenario_cells_ << "subject,figure,mean,ci95,replications,difference,difference_ci95\n";
}

void TidyCsv::begin_scenario(std::string_view name, const std::vector<std::string>& values) {
  scenario_cells_ = csv_cell(name.empty() ? "base" : name) + ',';
  for (const std::string& value : values) scenario_cells_ += csv_cell(value) + ',';
}

void TidyCsv::add(const FigureName& name, const Estimate& estimate, const Estimate& difference) {
  out_ << scenario_cells_ << csv_cell(name.subject) << ',' << csv_cell(name.figure) << ','
       << csv_cell(estimate.mean()) << ',' << csv_cell(estimate.ci95()) << ',' << estimate.count() << ','
       << csv_cell(difference.mean()) << ',' << csv_cell(difference.ci95()) << '\n';
}

}  // namespace simwarp
