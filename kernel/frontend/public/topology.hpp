// Grids, tori and networks of LPs. They are apart, so that their names are asked for.
#pragma once

#include <simwarp/detail/kernel/substrate/topology/grid.hpp>
#include <simwarp/detail/kernel/substrate/topology/network.hpp>
#include <simwarp/simwarp.hpp>

namespace simwarp {

/// Like model_of, with an LP for each place of a Grid or Network, and with Model::graph filled in. Each LP
/// gets the topology, by const reference, before the other arguments.
template <std::derived_from<LogicalProcess> Lp, class Topology, class... Arguments>
Model model_on(Topology topology, Arguments... arguments) {
  Graph graph = topology.graph();
  const LpId lps = topology.size();
  Model model = model_of<Lp>(lps, std::move(topology), std::move(arguments)...);
  model.graph = std::move(graph);
  return model;
}

}  // namespace simwarp
