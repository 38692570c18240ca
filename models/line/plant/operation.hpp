// What stations and the steps of routes both say about an operation.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/line/plant/limits.hpp"
#include "models/tables/distribution.hpp"

namespace simwarp::line {

/// One term of `from`: `count` parts, each from whichever of `names` has had one waiting longest.
struct Term {
  std::uint32_t count = 1;
  std::vector<std::string> names;
  bool operator==(const Term&) const = default;
};

/// `2*welders`, or `2*(welders | fitters)`. A count of 0 needs nobody.
struct CrewDemand {
  std::string crew;
  std::uint32_t count = 0;
  std::vector<std::string> fallbacks;
  bool operator==(const CrewDemand&) const = default;
};

struct BatchSize {
  std::uint32_t least = 1;
  std::uint32_t most = 1;
  bool operator==(const BatchSize&) const = default;
};

struct SetupMatrix {
  std::string file;
  std::vector<std::string> before, after;
  std::vector<Distribution> times;  // row by row; empty for no setup
};
using SharedMatrix = std::shared_ptr<const SetupMatrix>;

struct Operation {
  Distribution setup;
  SharedMatrix setup_matrix;  // in place of `setup`
  CrewDemand workers;
  Distribution attend;
  BatchSize batch;
  Micros batch_wait = never;
  std::uint32_t makes = 1;
  double rework = 0, scrap = 0;
  std::string rework_at;
};

}  // namespace simwarp::line
