// The names by which the pieces of a plant refer to each other, and where in its files they stand.
#pragma once

#include <string>
#include <string_view>

#include "models/line/plant/name_index.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

bool is_raw(std::string_view name);

struct PlantNames {
  /// Refuses a name that is used twice.
  explicit PlantNames(const Plant& plant);

  /// Refuses a source or a stock.
  std::uint32_t station(std::string_view name);
  /// `none` for an empty name.
  std::uint32_t shift(std::string_view name) { return name.empty() ? none : shifts.find(name, "a shift"); }

  NameIndex supplies;  // stations, sources and stocks, in that order, since `from` may name any of them
  NameIndex crews, shifts, paces, fleets;
  std::size_t stations;
};

/// "line.csv: row 3 (weld)", to open a message.
std::string place_of(const Plant& plant, const Station& station);
/// "routes.csv: row 3".
std::string place_of(const Plant& plant, const Step& step);
/// "study.toml: paces.final".
std::string place_of(const Plant& plant, std::string_view section, std::string_view name);

}  // namespace simwarp::line
