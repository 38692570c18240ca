// Finds by MSER, on pilot runs, the time after which a plant's throughput, wip and stocks have settled.
#pragma once

#include <cstdint>

#include "models/line/questions/questions.hpp"

namespace simwarp::line {

struct Pilots {
  std::uint64_t count;
  Micros length;  // of the first round
  Micros period;  // of the shifts, or 0
  int most_doublings;
};

struct FoundWarmup {
  Micros time = 0;
  bool settled = false;
  bool runs_out = false;  // of orders, arrivals or stock; `time` is then 0
  Micros piloted = 0;     // by each pilot, over all rounds
};

FoundWarmup find_warmup(const ScenarioRunner& runner, const Variant& variant, const Pilots& pilots);

}  // namespace simwarp::line
