// Warnings about a plant that can be run, but may not be what its author meant.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

std::vector<std::string> advice_on(const Plant& plant, const Flow& flow);

/// Tells which stations would get a warning in the midst of a series, without a Flow.
class SeriesAdviser {
 public:
  /// It needs only the products.
  explicit SeriesAdviser(const Plant& plant);

  bool has_remarks(const Station& station) const;

 private:
  const Plant& plant_;
  std::set<std::string> products_;
};

}  // namespace simwarp::line
