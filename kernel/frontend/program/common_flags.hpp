// The flags that every model has.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/program/flags.hpp>

#include <string>

namespace simwarp::detail {

struct CommonSettings {
  Plan plan;
  bool keeps_lps_in_place = false;
  std::string json;
  std::string csv;
  std::string trace;
};

/// None of them changes what a given run of a given seed yields, but for --seed itself.
Flags common_flags(CommonSettings& settings);

}  // namespace simwarp::detail
