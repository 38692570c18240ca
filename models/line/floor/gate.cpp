#include "models/line/floor/gate.hpp"

#include "models/line/floor/variates.hpp"

namespace simwarp::line {

bool becomes_product(const Flow& flow, std::uint32_t supply, std::uint32_t product) {
  return flow.carries_products(flow.releases_to_routes(supply) ? flow.route_end(product) : supply);
}

Gate::Gate(Section& section, std::uint32_t supply, std::string_view name, std::string_view purpose)
    : section_(section),
      mix_(mix_of(section.layout.plant, supply)),
      random_(stream_for(name, purpose)),
      number_(section.layout.orders.parts() + section.layout.starting_products +
              section.layout.gate_of(supply) + 1),
      stride_(static_cast<std::uint32_t>(section.layout.gates.size())),
      supply_(supply) {}

Gate Gate::for_starting_parts(Section& section, std::uint32_t position, const AllStations& stations) {
  const Layout& layout = section.layout;
  const std::uint32_t station = layout.plant.folds.station_at(position);
  Gate gate(section, station, stations[position].name, "start_with");
  gate.number_ = layout.orders.parts() + layout.starting_before[station] + 1;
  if (layout.flow.carries_products(station)) gate.number_ += stations.starting_parts_before(position);
  gate.stride_ = 1;
  return gate;
}

Part Gate::admit() {
  const Part part = next();
  section_.count_in(part);
  return part;
}

Part Gate::next() {
  const std::uint32_t product = next_product();
  return new_part(std::exchange(number_, number_ + stride_), product,
                  becomes_product(section_.layout.flow, supply_, product));
}

std::uint32_t Gate::next_product() {
  if (!mix_.lots.empty()) {
    if (place_in_lot_++ == mix_.lots[lot_].count) {
      lot_ = lot_ + 1 == mix_.lots.size() ? 0 : lot_ + 1;
      place_in_lot_ = 1;
    }
    return mix_.lots[lot_].product;
  }
  if (mix_.shares.empty()) return 0;
  std::size_t place = 0;
  for (double left = random_.uniform01(); place + 1 < mix_.shares.size(); ++place) {
    left -= mix_.shares[place].share;
    if (left < 0) break;
  }
  return mix_.shares[place].product;
}

}  // namespace simwarp::line
