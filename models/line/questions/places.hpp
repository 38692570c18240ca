// Which of a station's two buffers parts can wait in. The size of any other changes nothing.
#pragma once

#include "models/line/layout/flow.hpp"

namespace simwarp::line {

/// Within a paced line nothing waits between stations.
inline bool has_buffer_after(const Flow& flow, std::uint32_t station) {
  const std::uint32_t pace = flow.node(station).pace;
  return !flow.delivers(station) && (pace == none || flow.paced_stations(pace).back() == station);
}

inline bool has_buffer_before(const Flow& flow, std::uint32_t station) {
  const Flow::Node& node = flow.node(station);
  return (node.is_routed || node.is_sequenced) &&
         (node.pace == none || flow.paced_stations(node.pace).front() == station);
}

}  // namespace simwarp::line
