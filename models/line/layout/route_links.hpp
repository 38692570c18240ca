// What ties stations on routes together: the parts that pass between them, and the crews and stocks that they
// share.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/flow.hpp"

namespace simwarp::line {

struct RouteLink {
  std::uint32_t from, to;  // stations
  bool takes_time;
  double traffic;  // in an hour
};

/// Whether every draw is above 0. One from a continuous law could be rounded to 0, and then counts as 1.
bool always_takes_time(const Distribution::Law* travel);

/// The moves from each step to the next.
std::vector<RouteLink> moves_on_routes(const Plant& plant, const Flow& flow,
                                       const std::vector<double>& rates);

/// Those too, with the ones that it costs most to cut first. It leaves out a crew or a stock with more than
/// `most_users`, which must serve other sections anyway.
std::vector<RouteLink> route_links(const Plant& plant, const Flow& flow, std::size_t most_users);

}  // namespace simwarp::line
