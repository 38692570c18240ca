// Parts, and the notes by which the pieces of a plant talk. Notes take no time, and have no padding.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/layout/layout.hpp"
#include "models/line/plant/limits.hpp"

namespace simwarp::line {

/// Packed, since the speed of a large line goes by how much of it the cache holds.
struct Part {
  Micros entered() const { return static_cast<Micros>(static_cast<std::int64_t>(entered_at)); }
  void enter_now() {
    entered_at = static_cast<std::uint64_t>(static_cast<std::int64_t>(time())) & ((1ULL << 52U) - 1);
  }
  void set_step(std::uint32_t place) { step = place & 4095U; }
  bool has_pallet() const { return is_product && !is_copy; }

  /// Calls `visit` with each carrier that it is on.
  template <class Visit>
  void for_each_carrier(Visit visit) const {
    for (auto left = static_cast<std::uint32_t>(carriers); left != 0; left >>= 6U) visit((left & 63U) - 1);
  }
  bool is_on(std::uint32_t carrier) const {
    const auto both = static_cast<std::uint32_t>(carriers);
    return (both & 63U) == carrier + 1 || both >> 6U == carrier + 1;
  }
  bool can_take_carrier() const { return carriers >> 6U == 0; }
  void put_on(std::uint32_t carrier) {
    carriers = (static_cast<std::uint32_t>(carriers) << 6U | (carrier + 1)) & 4095U;
  }
  void take_off(std::uint32_t carrier) {
    const auto both = static_cast<std::uint32_t>(carriers);
    carriers = ((both & 63U) == carrier + 1 ? both >> 6U : both) & 63U;
  }

  bool operator==(const Part&) const = default;

  std::uint64_t entered_at : 52;
  std::uint64_t step : 12;  // of its route, from 1; 0 off the routes
  std::uint64_t number : 39;
  std::uint64_t product : 10;
  std::uint64_t is_product : 1;  // it counts in wip; a feeder part does not
  std::uint64_t of_order : 1;
  std::uint64_t is_copy : 1;    // `makes` made it, and another has the pallet
  std::uint64_t carriers : 12;  // two places, each 0 or a carrier's index + 1
};
static_assert(limits::products <= 1024 && limits::route_steps < 4095 && limits::carriers < 64);
static_assert(limits::duration < 0x1p52 && limits::stations < 1U << 24U);

inline Part new_part(std::uint64_t number, std::uint32_t product, bool is_product) {
  Part part{0, 0, number & ((1ULL << 39U) - 1), product & 1023U, is_product, false, false, 0};
  part.enter_now();
  return part;
}

struct Note {
  enum class Kind : std::uint32_t {
    nothing,
    offer,           // cell to buffer: a finished Part, which may still be on its machine
    taken,           // buffer to cell: one of its parts has gone
    want_part,       // cell to its plain input: a machine is free
    want_kit,        // the same to a kit
    ready,           // a buffer to itself: one more part can be taken
    machine_down,    // cell to kit: one of its free machines
    machine_up,      // likewise
    kit_alarm,       // a kit to itself: a machine may take parts again
    load,            // intake to cell: the main Part
    rework,          // cell to kit: a Part to be done again; the tag is the station that it comes from
    load_rework,     // kit to cell: such a Part
    acquire,         // to a pool: a Demand
    release,         // to a pool: a Demand's count
    come_off,        // to a pool: a carrier starts on its way back
    draw,            // to an inventory: a Demand
    delivery,        // an inventory to itself: a Demand's count
    remake,          // to a source: a Loss
    machine_served,  // the answers to Demands
    crew_served,
    kit_served,
    source_served,
    enlist,   // to a roster: a Demand whose count is a team; the tag numbers the claimant's calls
    dismiss,  // the same, to end the call
    granted,  // roster to claimant, with that tag: a Demand whose count is the crew
    revoked,  // likewise
    review,   // a roster to itself: it is to serve its calls
    decide,   // a section to itself, at the end of an instant; the slot is the Stage
    // The others are for picked stations.
    alarm,          // a cell to itself: a batch has waited long enough, or a shift begins
    arrive,         // to a cell: a Part on its route; the tag is the station or source that it comes from
    pass,           // the same, with no travel
    pass_blocking,  // the same, from a machine that is blocked until the part has a place
    moved_on,       // back to that station: the Part
    leave,          // a section to itself: a Part at the end of its last travel
    picked_rework,
    picker_served,
    finished,  // to the order ledger: a Part
  };

  Note() = default;
  Note(Kind of_kind, std::uint32_t to_slot, std::uint32_t with_tag = 0)
      : kind(of_kind), tag(with_tag & most_tag), slot(to_slot) {}

  static constexpr std::uint32_t most_tag = (1U << 24U) - 1;

  template <class Content>
  const Note& carrying(const Content& value) {
    content = std::bit_cast<decltype(content)>(value);
    return *this;
  }
  template <class Content>
  Content carried() const {
    return std::bit_cast<Content>(content);
  }

  Kind kind : 8 = Kind::nothing;
  std::uint32_t tag : 24 = 0;
  std::uint32_t slot = 0;
  std::array<std::uint64_t, 2> content{};
};

/// Under Time Warp a section may see an answer twice, or one to a request that has been undone, until the
/// anti-message comes. It must not crash on that; the exception is undone with the step.
inline void require_awaited(bool awaited) {
  if (!awaited) throw Error("a section got an answer that nothing was waiting for");
}

/// By the row of the station or source. Within a station, a repair or a service comes before work.
inline std::uint32_t rank_of_call(std::uint32_t row, bool for_work = true) {
  return 2 * row + (for_work ? 1 : 0);
}
inline bool is_for_work(std::uint32_t rank) { return rank % 2 == 1; }

/// A request for workers, a pallet or stock items, and the note that grants it.
struct Demand {
  std::uint32_t count = 0;
  Note::Kind answer : 7 = Note::Kind::nothing;
  std::uint32_t rank : 25 = 0;  // among the calls of one instant; see rank_of_call()
  Address claimant{};
};

inline Demand demand_of(std::uint32_t count, Note::Kind answer, std::uint32_t rank, Address claimant) {
  Demand demand{count};
  demand.answer = answer;
  demand.rank = rank & ((1U << 25U) - 1);
  demand.claimant = claimant;
  return demand;
}

/// A scrapped part of an order, and the products that it would have given.
struct Loss {
  std::uint64_t number;
  double products;
};

}  // namespace simwarp::line
