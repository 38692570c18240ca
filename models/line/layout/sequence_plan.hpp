// The stations that pick by sequence, and must hear of the parts that may come to them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/line/layout/part_graph.hpp"

namespace simwarp::line {

class SequencePlan {
 public:
  struct Sequencer {
    std::uint32_t station;  // its position
    ProductSet skipping;
  };

  /// Throws InputError.
  SequencePlan(const Plant& plant, const Flow& flow);

  bool empty() const { return sequencers_.empty(); }
  const Sequencer& operator[](std::uint32_t index) const { return sequencers_[index]; }
  /// Those that a part at a node of the PartGraph may still come to, in rising order.
  std::span<const std::uint32_t> ahead_of(std::uint32_t node) const { return ahead_[node]; }

 private:
  std::vector<Sequencer> sequencers_;
  Lists<std::uint32_t> ahead_;
};

}  // namespace simwarp::line
