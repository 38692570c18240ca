#include "models/line/layout/sequence_plan.hpp"

#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"

namespace simwarp::line {
namespace {

/// Where parts are just before they come to the station. A step counts from when a part sets out for it.
std::vector<std::uint32_t> nodes_before(const Flow& flow, std::uint32_t station) {
  const Flow::Node& node = flow.node(station);
  if (!node.is_routed) return {flow.main_inputs(station).begin(), flow.main_inputs(station).end()};
  std::vector<std::uint32_t> nodes;
  for (const std::uint32_t each :
       node.pace != none ? flow.paced_stations(node.pace) : std::span(&std::as_const(station), 1)) {
    for (const std::uint32_t step : flow.steps_at(each)) nodes.push_back(flow.supplies() + step);
  }
  return nodes;
}

}  // namespace

SequencePlan::SequencePlan(const Plant& plant, const Flow& flow) {
  const auto stations =
      indices_where(flow.stations(), [&](std::uint32_t each) { return flow.node(each).is_sequenced; });
  if (stations.empty()) return;
  PartGraph graph(flow);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ahead;
  std::vector<std::uint8_t> counts(graph.nodes());
  for (const std::uint32_t station : stations) {
    for (const std::uint32_t node : graph.reached(nodes_before(flow, station), PartGraph::Way::back)) {
      if (++counts[node] > limits::sequences)
        refuse(
            "{}: with it, a part may come to more than {} stations that pick by sequence, which is the limit",
            place_of(plant, plant.stations[station]), limits::sequences);
      ahead.emplace_back(node, sequencers_.size());
    }
    const bool is_passed_by = !flow.node(station).is_routed && flow.node(station).pace == none;
    sequencers_.push_back({plant.folds.position_of(station),
                           is_passed_by ? products_skipping(plant, plant.stations[station]) : ProductSet()});
  }
  ahead_ = {graph.nodes(), ahead};
}

}  // namespace simwarp::line
