// What the sections tell the outside world, once it is committed. Times and areas are in microseconds, and
// cover the measured window unless they say otherwise. A StateInterval is a record too.
#pragma once

#include <simwarp/toolkit.hpp>

#include <array>
#include <cstdint>

#include "models/line/figures.hpp"
#include "models/line/floor/note.hpp"

namespace simwarp::line {

using Area = Gauge::Area;

struct ProductLeft {
  Part part;
  Micros left;
};

// All the others come at the end of the run.

/// The machines' last state, in which to look for a deadlock.
struct Standing {
  Micros last_wait = 0;  // when it began
  bool working = false;
  bool blocked = false;
  bool collecting = false;
  bool holds_products = false;
};

struct CellRecord {
  std::uint32_t station;
  Standing standing;
  std::array<Micros, state_count> time_in;  // over all machines; off shift is what is left
  std::uint64_t operations, scrapped;
};

struct BufferRecord {
  std::uint32_t supply;
  std::uint32_t peak, parts;
  bool holds_products, is_endless;
  double area;
};

/// From intakes that collect more than one part of one buffer.
struct KitRecord {
  std::uint32_t station;
  bool holds_products, awaits_pallet;
};

/// A need that such an intake has met in full, for the machine that is collecting.
struct NeedMet {
  std::uint32_t need;
};

struct SourceRecord {
  std::uint32_t supply;
  std::uint64_t arrivals, awaiting_pallets;
};

struct CrewWait {
  std::uint32_t station, crew;
  bool holds_workers;
  Micros since;
};

struct PoolRecord {
  std::uint32_t pool;
  std::uint32_t first_claim, waiting;
  std::uint64_t claims;
  double held_area, waiting_area;
};

struct InventoryRecord {
  std::uint32_t stock;
  bool ran_dry;
  std::uint64_t orders;
  double on_hand_area, backlog_area;
  std::int64_t drawn;                               // in the window
  std::int64_t opening_position, closing_position;  // on hand + on order - backlog, at its ends
};

struct SectionRecord {
  Area wip_area;
  Balance balance;
};

/// One bin of the timeline, which starts at time 0.
struct BinRecord {
  Area area;
  std::uint32_t stock;  // `none` for wip
  std::uint32_t bin;
};

inline void record_bins(Gauge& gauge, std::uint32_t stock) {
  std::uint32_t bin = 0;
  for (const Area area : gauge.bins()) record(BinRecord{area, stock, bin++});
}

}  // namespace simwarp::line
