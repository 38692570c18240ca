#include "models/line/floor/tooling.hpp"

#include <fmt/format.h>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/intake.hpp"

namespace simwarp::line {

Tooling::Tooling(Cell& cell, const Station& station)
    : outlet(cell, station.name),
      setup(nullptr, station.name, "setup"),
      attend(nullptr, station.name, "attend"),
      rework(stream_for(station.name, "rework")),
      scrap(stream_for(station.name, "scrap")) {
  const Layout& layout = cell.section.layout;
  const Flow::Node node = layout.flow.node(cell.position);
  const auto keep = std::bind_front(&Descriptions::keep, &cell.section.descriptions);
  if (node.shift != none) shift = &layout.plant.shifts[node.shift];
  is_caller = node.is_caller;
  if (!node.is_routed)
    recipe = std::make_unique<const Recipe>(layout.recipes.of_station(cell.position, station, keep));
  steps.reserve(layout.flow.steps_at(cell.position).size());
  for (const std::uint32_t step : layout.flow.steps_at(cell.position)) {
    const Recipe& own = layout.recipes.of_step(step);
    const std::uint32_t product = layout.flow.product_of_step(step);
    const auto purpose = [&](std::string_view time) {
      return fmt::format("{}.{}.{}", time, layout.plant.products[product].name,
                         own.step - layout.flow.first_step(product));
    };
    steps.push_back({nullptr,
                     Variates(own.cycle, station.name, purpose("cycle")),
                     {own.step},
                     Variates(own.travel, station.name, purpose("travel"))});
  }
  for (const Service& service : station.details->services)
    services.emplace_back(keep(service.time), station.name, "service." + service.name);
  for (std::uint32_t carrier = 0; carrier < layout.plant.carriers.size(); ++carrier) {
    if (layout.flow.carrier_loop(carrier).take == cell.position)
      carriers_taken |= std::uint64_t{1} << carrier;
  }
  if (station.details->product_cycles.empty()) return;
  for (const Product& product : layout.plant.products) {
    std::optional<Variates>& variates = product_cycles.emplace_back();
    const Distribution& cycle = cycle_for(station, product.name);
    if (&cycle != &station.cycle) variates.emplace(keep(cycle), station.name, "cycle." + product.name);
  }
}

Tooling::~Tooling() = default;

void Tooling::connect(const Section& section) {
  const Layout& layout = section.layout;
  for (OfStep& each : steps) {
    const std::uint32_t next = each.account.step + 1;
    if (next < layout.flow.first_step(layout.flow.product_of_step(next - 1) + 1) &&
        layout.recipes.of_step(next - 1).travel == nullptr)
      each.next = section.cell(layout.recipes.of_step(next).home);
  }
}

void Tooling::report(CellRecord& figures) const {
  figures.time_in = time_in;
  figures.scrapped = scrapped;
  figures.reworked = reworked;
  figures.worked += batched;
  for (const OfStep& step : steps) record(step.account);
}

}  // namespace simwarp::line
