// What a section keeps of its folded stations. It points to no scratch memory, so the section can move.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

class UnfoldedStations {
 public:
  void reserve(std::size_t stations, std::size_t name_bytes);

  /// Positions must rise.
  void add(std::uint32_t position, const Station& station);

  /// It has only what machines need, and no name, so that like stations can share it.
  const Station& at(std::uint32_t position) const { return *kinds_[find(position)->kind]; }
  std::string_view name_at(std::uint32_t position) const;

 private:
  struct Entry {
    std::uint32_t position, kind, name_end;
  };

  std::vector<Entry>::const_iterator find(std::uint32_t position) const;
  std::uint32_t kind_of(const Station& station);
  Distribution copy_of(const Distribution& time) const;

  std::vector<Entry> entries_;
  std::vector<std::unique_ptr<Station>> kinds_;
  std::string names_;
};

}  // namespace simwarp::line
