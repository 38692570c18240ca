#include "models/line/floor/gate.hpp"

#include "models/line/floor/variates.hpp"

namespace simwarp::line {

Gate::Gate(Section& section, std::uint32_t supply, std::string_view purpose)
    : section_(section),
      random_(stream_for(section.layout.name_of(supply), purpose)),
      number_(std::uint64_t{section.layout.starting_products} + section.layout.gate[supply] + 1),
      stride_(section.layout.gates),
      admits_products_(section.layout.flow.carries_products(supply)) {}

Gate Gate::for_starting_parts(Section& section, std::uint32_t station) {
  Gate gate(section, station, "start_with");
  gate.number_ = section.layout.starting_before[station] + 1;
  gate.stride_ = 1;
  return gate;
}

Part Gate::admit() {
  constexpr std::uint64_t number_bits = (std::uint64_t{1} << 53U) - 1;
  const Part part{time(), number_ & number_bits, next_product() & 1023U, admits_products_};
  number_ += stride_;
  section_.count_in(part);
  return part;
}

std::uint32_t Gate::next_product() {
  const Mix& mix = section_.layout.plant.mix;
  if (!mix.sequence.empty()) {
    if (place_in_mix_ == mix.sequence.size()) place_in_mix_ = 0;
    return mix.sequence[place_in_mix_++];
  }
  if (mix.shares.empty()) return 0;
  std::uint32_t product = 0;
  for (double left = random_.uniform01(); product + 1 < mix.shares.size(); ++product) {
    left -= mix.shares[product];
    if (left < 0) break;
  }
  return product;
}

}  // namespace simwarp::line
