#include "models/line/floor/tooling.hpp"

#include <fmt/format.h>

#include "models/line/floor/cell.hpp"

namespace simwarp::line {

Tooling::Tooling(const Cell& cell)
    : attend({}, cell.station().name, "attend"), router(cell.section, cell.index) {
  const Layout& layout = cell.section.layout;
  const std::string& name = cell.station().name;
  for (const std::uint32_t index :
       cell.node().is_routed ? layout.flow.steps_at(cell.index) : std::span<const std::uint32_t>()) {
    const Flow::RouteStep& step = layout.flow.steps()[index];
    const auto purpose = [&](std::string_view time) {
      return fmt::format("{}.{}.{}", time, layout.plant.products[step.product].name,
                         index - layout.flow.first_step(step.product));
    };
    steps.push_back({Variates(step.described->cycle, name, purpose("cycle")),
                     Variates(layout.recipes.of_step(index).travel, name, purpose("travel")),
                     {index}});
  }
  for (const Service& service : cell.station().details->services)
    services.emplace_back(service.time, name, "service." + service.name);
  for (std::uint32_t carrier = 0; carrier < layout.flow.carrier_loops().size(); ++carrier) {
    if (layout.flow.carrier_loops()[carrier].take == cell.index) carriers_taken.push_back(carrier);
    if (layout.flow.carrier_loops()[carrier].free == cell.index) carriers_freed.push_back(carrier);
  }
}

void Tooling::report() const {
  for (const OfStep& step : steps) record(step.account);
}

}  // namespace simwarp::line
