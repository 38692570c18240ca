// Figures as people read them.
#pragma once

#include <simwarp/experiments.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/limits.hpp"

namespace simwarp::line {

using TextRows = std::vector<std::vector<std::string>>;

/// Four digits, or as many as the interval supports. A whole number stays whole.
std::string shown(const Estimate& estimate, double unit = 1);

/// The mean of a share, such as "12.5%".
std::string shown_share(const Estimate& share);

struct TimeUnit {
  double seconds;
  std::string_view name;
};
/// One that suits times of about this many seconds.
TimeUnit unit_for(double seconds);

}  // namespace simwarp::line
