#include "models/line/layout/part_graph.hpp"

namespace simwarp::line {

PartGraph::PartGraph(const Flow& flow) : is_seen_(flow.supplies() + flow.steps().size()) {
  std::vector<std::pair<std::uint32_t, Link>> links;
  const auto link = [&](std::size_t from, std::size_t to, Way way) {
    links.push_back({static_cast<std::uint32_t>(from), {static_cast<std::uint32_t>(to), way}});
    if (way == Way::on)
      links.push_back({static_cast<std::uint32_t>(to), {static_cast<std::uint32_t>(from), Way::back}});
  };
  const std::uint32_t first_step = flow.supplies();
  std::vector<std::uint32_t> called;  // sources that release to the routes
  for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply) {
    for (const Flow::Taker taker : flow.takers(supply)) {
      if (!flow.node(taker.station).is_routed)
        link(supply, taker.station, flow.takes_as_main(taker) ? Way::on : Way::on_or_built_in);
    }
    if (flow.releases_to_routes(supply) && flow.caller_of(supply - flow.stations()) != none)
      called.push_back(supply);
    if (!flow.is_source(supply) && !flow.node(supply).is_routed && flow.node(supply).rework_at != none)
      link(supply, flow.node(supply).rework_at, Way::on_or_to_rework);
  }
  for (std::uint32_t index = 0; index < flow.steps().size(); ++index) {
    const Flow::RouteStep& step = flow.steps()[index];
    const StepRow row = flow.row_of(index);
    for (const Flow::Need need :
         flow.needs(step.station).subspan(step.first_need, step.end_need - step.first_need)) {
      for (const std::uint32_t supply : flow.choices(need))
        link(supply, first_step + index, Way::on_or_built_in);
    }
    if (row.end == flow.first_step(step.product + 1)) link(first_step + index, step.station, Way::on);
    if (row.first == flow.first_step(step.product)) {
      for (const std::uint32_t source : called) link(source, first_step + index, Way::on);
      continue;
    }
    const StepRow before = flow.row_of(static_cast<std::uint32_t>(row.first - 1));
    for (std::size_t each = before.first; each < before.end; ++each)
      link(first_step + each, first_step + index, Way::on);
  }
  links_ = {is_seen_.size(), links};
}

std::vector<std::uint32_t> PartGraph::reached(std::vector<std::uint32_t> starts, Way way) {
  std::vector<std::uint32_t> found;
  while (!starts.empty()) {
    const std::uint32_t node = starts.back();
    starts.pop_back();
    if (is_seen_[node]) continue;
    is_seen_[node] = true;
    found.push_back(node);
    for (const Link link : links_[node]) {
      if (link.way == way || (link.way == Way::on && way != Way::back)) starts.push_back(link.to);
    }
  }
  for (const std::uint32_t node : found) is_seen_[node] = false;
  return found;
}

}  // namespace simwarp::line
