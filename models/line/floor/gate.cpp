#include "models/line/floor/gate.hpp"

#include "models/line/floor/sequencer.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

bool becomes_product(const WholeFlow& flow, std::uint32_t supply, std::uint32_t product) {
  return flow.carries_products(flow.releases_to_routes(supply) ? flow.route_end(product) : supply);
}

Gate::Gate(Section& section, std::uint32_t supply, std::string_view name, std::string_view purpose)
    : section_(section),
      mix_(mix_of_source(section.layout.plant, section.layout.flow.is_source(supply)
                                                   ? supply - section.layout.flow.stations()
                                                   : none)),
      random_(stream_for(name, purpose)),
      number_(section.layout.orders.parts() + section.layout.starting_products +
              section.layout.gate_of(supply) + 1),
      stride_(static_cast<std::uint32_t>(section.layout.gates.size())),
      supply_(supply),
      releases_to_routes_(section.layout.flow.releases_to_routes(supply)),
      lets_products_in_(section.layout.flow.carries_products(supply)),
      announces_(!section.layout.sequence.empty()) {}

Gate Gate::for_starting_parts(Section& section, std::uint32_t position, const StationSource& stations) {
  Gate gate(section, position, stations.at(position).name, "start_with");
  gate.number_ = section.layout.orders.parts() + stations.starting_before(position) + 1;
  gate.stride_ = 1;
  gate.announces_ = false;
  return gate;
}

Part Gate::admit() {
  const Part part = next();
  section_.census.count_in(part);
  if (announces_) announce(section_, part, section_.layout.flow.index_of(supply_));
  return part;
}

Part Gate::next() {
  const std::uint32_t product = next_product();
  return new_part(
      std::exchange(number_, number_ + stride_), product,
      releases_to_routes_ ? becomes_product(section_.layout.flow, supply_, product) : lets_products_in_);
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
