// A scenario's figures for each window of time and each LP, taken apart from those of the whole run.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>

#include <map>

namespace simwarp::detail {

struct Breakdown {
  using Parts = std::map<double, Estimates>;

  explicit Breakdown(Estimates all);

  /// A sweep that was stopped early has scenarios that it never came to.
  bool has_run() const { return whole.replications > 0 || !whole.deadlock.empty(); }

  Estimates whole;
  Parts windows;  // by their ends
  Parts lps;
};

/// The plain figures, and of each statistic its mean, or else its count.
bool is_headline(const Estimates& scenario, std::size_t place);

std::string dotted_name(const FigureName& name);

}  // namespace simwarp::detail
