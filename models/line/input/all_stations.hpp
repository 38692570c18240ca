// A plant's stations by position, whether it holds them or they are folded.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// It reads a fold at a time, and is fastest in order. The plant must outlive it.
class AllStations {
 public:
  explicit AllStations(const Plant& plant);
  ~AllStations();
  AllStations(const AllStations&) = delete;
  AllStations& operator=(const AllStations&) = delete;

  /// Valid until two more have been asked for. Throws InputError if the file has changed.
  const Station& operator[](std::size_t position) const;

  bool is_folded(std::uint32_t position) const { return plant_.folds.holding(position) != nullptr; }

  /// Holds on to these, so that they may be asked for in any order.
  void keep(std::span<const std::size_t> positions);

  /// The start_with of those before it that the same station stands for, that one included.
  std::uint32_t starting_parts_before(std::uint32_t position) const;

 private:
  struct ReadStation;
  class Reader;
  const ReadStation& read(const Fold& fold, std::uint32_t position) const;

  const Plant& plant_;
  mutable std::unique_ptr<Reader> reader_;  // in scratch memory, once it is needed
};

/// For a change that leaves the flow, the machines and start_with as they are.
Station& station_to_change(Plant& plant, std::uint32_t position);

}  // namespace simwarp::line
