// Cuts a plant into sections, one to an LP, along the flow of its parts.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// Sections are numbered from 0 along the flow.
struct Cut {
  struct Piece {
    std::uint32_t stations, section;
  };

  std::uint32_t sections = 0;
  std::vector<std::uint32_t> of_station;
  Lists<Piece> of_fold;
};

/// A section has at most `most_stations`; with 0, the size follows from the plant. The cut depends on nothing
/// else, not even on the folds, and takes linear time.
Cut cut_into_sections(const Plant& plant, const Flow& flow, std::uint32_t most_stations);

/// The longest mean among the products.
Micros longest_cycle(const Station& station);
/// Whatever its shift.
double capacity_per_hour(const Station& station, Micros cycle);

/// A rough guess at the parts that pass each supply in an hour. It only guides the placement of sections.
std::vector<double> expected_rates(const Plant& plant, const Flow& flow);

}  // namespace simwarp::line
