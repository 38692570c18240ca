// Stations in series whose parts all move on together.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>
#include <vector>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Picker;

class PacedLine : public Process {
 public:
  PacedLine(Section& section, std::uint32_t pace);

  // What the stations tell it.
  void finished(std::uint32_t station);
  void run_empty();
  void last_is_empty();

  bool is_empty() const;
  /// The station without which it gets nowhere, or `none` if it only waits for the takt.
  std::uint32_t awaited_station() const;
  void report();

 private:
  Task body() override;
  void move();
  /// Adds the time since `stood_since_` to `account`, as far as `station` is on shift.
  void blame(std::uint32_t station, Micros& account);
  void blame(std::uint32_t station);

  Section& section_;
  std::span<const std::uint32_t> stations_;
  const Shift* shift_ = nullptr;
  std::vector<Picker*> pickers_;
  std::vector<Micros> stopped_by_;
  PaceRecord account_;
  Micros stood_since_ = never;
  std::uint32_t unfinished_ = 0;
  std::uint32_t last_to_finish_ = none;
  bool is_handing_on_ = false;
};

}  // namespace simwarp::line
