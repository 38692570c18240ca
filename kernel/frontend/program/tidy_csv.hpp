// The table that --csv writes: a row for each scenario and figure.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>
#include <simwarp/detail/kernel/frontend/experiment/trial.hpp>

#include <iosfwd>
#include <string>
#include <vector>

namespace simwarp {

/// The columns are scenario, one for each setting, subject, figure, mean, ci95, replications, difference and
/// difference_ci95.
class TidyCsv {
 public:
  explicit TidyCsv(std::ostream& out, const std::vector<std::string>& settings = {});

  /// For the rows that follow. It needs one value for each setting.
  void begin_scenario(std::string_view name, const std::vector<std::string>& values = {});

  /// `difference` is from the first scenario, run by run.
  void add(const FigureName& name, const Estimate& estimate, const Estimate& difference = {});

 private:
  std::ostream& out_;
  std::string scenario_cells_;
};

}  // namespace simwarp
