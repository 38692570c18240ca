// A stock of components that is refilled on a schedule, or under continuous review: at or below one level, it
// orders up to another.
#pragma once

#include <cstdint>

#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Inventory {
 public:
  Inventory(Section& section, std::uint32_t index);

  /// Hands out what there is. The claim is answered when the rest, the backlog, has come.
  void draw(const Demand& claim);
  void receive(std::uint32_t count);
  void report();

 private:
  std::int64_t position() const { return on_hand_.level() + on_order_ - backlog_.level(); }
  void serve();
  void review();
  void order(std::int64_t count, Micros lead_time);

  Section& section_;
  const Stock& stock_;
  Variates lead_times_;
  Fifo<Demand> claims_;  // each with the count that it still lacks
  Gauge on_hand_;
  Gauge backlog_;
  std::int64_t on_order_ = 0;
  std::uint64_t orders_ = 0;
  std::int64_t drawn_ = 0;  // in the window
  std::int64_t opening_position_ = 0;
  std::uint32_t index_;
};

}  // namespace simwarp::line
