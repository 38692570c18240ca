// Where parts enter the plant. Each gate runs through the mix on its own, so that none depends on another.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <string_view>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

/// Whether a part that enters at a supply will leave as a finished product.
bool becomes_product(const WholeFlow& flow, std::uint32_t supply, std::uint32_t product);

class Gate {
 public:
  /// For a source, or for a station that takes from raw.
  Gate(Section& section, std::uint32_t supply, std::string_view name) : Gate(section, supply, name, "mix") {}
  static Gate for_starting_parts(Section& section, std::uint32_t position, const StationSource& stations);

  /// A new part, which enters now.
  Part admit();
  /// A new part, which is not yet counted in.
  Part next();

 private:
  Gate(Section& section, std::uint32_t supply, std::string_view name, std::string_view purpose);
  std::uint32_t next_product();

  Section& section_;
  const Mix& mix_;
  Random random_;
  std::uint64_t number_;
  std::uint32_t stride_;
  std::uint32_t lot_ = 0, place_in_lot_ = 0;
  std::uint32_t supply_;
  bool releases_to_routes_, lets_products_in_;
  bool announces_;
};

}  // namespace simwarp::line
