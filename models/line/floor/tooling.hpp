// What the machines of a picked station share beyond their Cell: the streams and accounts of its steps, its
// services, and its carriers.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/floor/router.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

struct Tooling {
  struct OfStep {
    Variates cycle, travel;
    StepRecord account;
  };

  explicit Tooling(const Cell& cell);
  void report() const;

  std::vector<OfStep> steps;  // by Recipe::place
  std::vector<Variates> services;
  Variates attend;
  Router router;
  std::vector<std::uint32_t> carriers_taken, carriers_freed;
};

}  // namespace simwarp::line
