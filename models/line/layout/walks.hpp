// Where the people of each crew walk.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/layout/ways.hpp"

namespace simwarp::line {

struct Walks {
  Ways ways;
  std::vector<std::uint32_t> round;  // positions; empty if they go wherever they are called
};

/// By crew; empty if nobody walks. Throws InputError.
std::vector<Walks> plan_walks(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
