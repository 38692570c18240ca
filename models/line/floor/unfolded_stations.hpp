// What a section keeps of its folded stations. It points to no scratch memory, so the section can move.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant.hpp"

namespace simwarp::line {

class UnfoldedStations {
 public:
  /// Room for the section's cells, and the names of those that are folded.
  void reserve(std::size_t cells, std::size_t name_bytes);

  /// Returns its kind. Slots must rise.
  std::uint32_t add(std::uint32_t slot, const Station& station);

  /// It has only what machines need, and no name, so that like stations can share it.
  const Station& kind(std::uint32_t number) const { return *kinds_[number]; }

  std::string_view name_in(std::uint32_t slot) const;

 private:
  Distribution copy_of(const Distribution& time) const;

  std::vector<std::unique_ptr<Station>> kinds_;
  std::string names_;
  std::vector<std::uint32_t> name_ends_;  // by slot
};

}  // namespace simwarp::line
