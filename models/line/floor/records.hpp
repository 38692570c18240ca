// What the sections tell the outside world, once it is committed. Times and areas are in microseconds, and
// cover the measured window unless they say otherwise. StateInterval and LevelChange are records too.
#pragma once

#include <simwarp/toolkit.hpp>

#include <array>
#include <cstdint>

#include "models/line/floor/note.hpp"
#include "models/line/floor/states.hpp"

namespace simwarp::line {

using Area = Gauge::Area;

struct ProductLeft {
  Part part;
  Micros left;
};

inline PartName name_of(const Layout& layout, Part part) {
  return {part.number, static_cast<std::uint32_t>(part.product),
          part.of_order ? layout.orders.index_of_part(part.number) : none};
}

/// One for each part of an operation, if they are asked for.
struct OperationDone {
  Part part;
  std::uint32_t station, machine;
  std::uint32_t step;  // among all steps; `none` off the routes
  Micros start, end;
};

/// A part of an order that is finished without leaving as a product, as a feeder part is when it is built in.
struct OrderPartUsed {
  std::uint64_t number;
  Micros time;
};

/// A product that has waited outside for a pallet, and enters now.
struct PalletWait {
  std::uint64_t number;
  Micros released;
};

/// Where products may wait so: more of one number are made, or one is lost.
struct CopiesChanged {
  std::uint64_t number;
  std::int64_t change;
};

// All the others come at the end of the run.

struct CarrierHeld {
  std::uint32_t carrier;
  std::uint32_t position;
  bool is_supply;  // or a station
};

/// Where a station may wait for a certain part, it matters where that is.
struct PartHeld {
  Part part;
  std::uint32_t position;
  bool is_supply;
};

inline void record_holding(Part part, std::uint32_t position, bool is_supply, bool names_part) {
  part.for_each_carrier([&](std::uint32_t carrier) { record(CarrierHeld{carrier, position, is_supply}); });
  if (names_part) record(PartHeld{part, position, is_supply});
}

/// The machines' last state, in which to look for a deadlock.
struct Standing {
  /// A part that is at the station.
  void note(Part part, std::uint32_t station) {
    holds_products = holds_products || part.is_product;
    record_holding(part, station, false, names_parts);
  }

  Micros last_wait = 0;  // when it began
  bool working = false;
  bool blocked = false;
  bool collecting = false;
  bool holds_products = false;
  bool names_parts = false;
};

struct CellRecord {
  std::uint32_t position, machines;
  Standing standing;
  std::array<Micros, state_count> time_in;  // over all machines; off shift is what is left
  std::uint64_t operations, scrapped;
  std::uint64_t worked, reworked;  // parts
};

struct BufferRecord {
  std::uint32_t position;
  std::uint32_t peak, parts;
  bool holds_products, is_endless;
  double area;
  Micros last_empty;  // known where there are shifts
};

/// The parts that wait before a station on the routes.
struct QueueRecord {
  std::uint32_t station;
  double peak, parts, area, arrivals;
  Micros last_empty;
};

struct StepRecord {
  std::uint32_t step;
  double parts = 0;
  Micros waiting = 0, staying = 0;  // from arrival to a machine, and to the end of the operation
};

struct PaceRecord {
  std::uint32_t pace;
  double moves, empty_places;
  Micros stopped, blocked;
};

struct PaceStop {
  std::uint32_t station;
  Micros stopped, helped;
};

/// A paced line has stood for want of a bin.
struct StockStop {
  std::uint32_t pace, stock;
  Micros stopped;
};

/// Times are over all its vehicles, and count while they are on shift.
struct FleetRecord {
  std::uint32_t fleet;
  std::uint32_t waiting_parts;
  Micros loaded, empty, down;
  double waiting_area, calls;
  Micros last_empty;
};

/// A wait that its Standing cannot tell.
struct Wait {
  enum class For : std::uint32_t { room, pace, carrier, step, any_step, round, bin, part };
  std::uint32_t station;
  For what;
  std::uint32_t other;  // a station, a carrier, a step, a crew or a stock
};

/// A worker on a round, or a vehicle with a part, who gets no further than a station. It is `none` for one
/// who does.
struct Halt {
  std::uint32_t provider, station;
};

/// A station waits for one certain part, while others are there.
struct PartWanted {
  std::uint32_t station;
  std::uint32_t supply;  // of a called part; `none` for the next in sequence
  Serial wanted;
  std::uint64_t waiting, first_waiting;  // how many, and the number of the first
};

/// A machine is free, and parts wait for more to fill it.
struct UnfilledBatch {
  std::uint32_t station;
};

/// A need that none of the parts in its buffers can meet.
struct NeedDeclined {
  std::uint32_t need;
};

/// A station that waits for a pallet to take a part from raw.
struct PalletAwaited {
  std::uint32_t station;
};

/// A need that an intake has met in full, for the machine that is collecting.
struct NeedMet {
  std::uint32_t need;
};

struct SourceRecord {
  std::uint32_t supply;
  std::uint64_t arrivals, awaiting_pallets;
};

/// A machine that keeps its workers while it waits to be repaired.
struct CrewWait {
  std::uint32_t position, crew;
  std::uint32_t kept_crew, kept;
  Micros since;
};

struct PoolRecord {
  std::uint32_t pool;
  std::uint32_t first_claim, waiting;
  std::uint64_t claims;
  double held_area, waiting_area;
  double present_area;  // of a crew that goes by shift
  Micros last_empty;    // its queue
  double walking_area = 0;
};

struct CrewShiftRecord {
  std::uint32_t crew, shift;
  double held_area, present_area;
};

struct InventoryRecord {
  std::uint32_t stock;
  bool ran_dry;
  std::uint64_t orders;
  double on_hand_area, backlog_area;
  std::int64_t drawn;                               // in the window
  std::int64_t opening_position, closing_position;  // on hand + on order - backlog, at its ends
  Micros starved;                                   // over all machines, while they were on shift
};

struct SectionRecord {
  Area wip_area;
  std::int64_t travelling;  // on routes: those that set off here less those that came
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
