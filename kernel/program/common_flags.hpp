// The flags that every model has.
#pragma once

#include <simwarp/kernel/experiment/experiment.hpp>
#include <simwarp/kernel/program/flags.hpp>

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
