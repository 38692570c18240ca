// Parts, and the notes by which the pieces of a plant talk. Notes take no time, and have no padding.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/layout/layout.hpp"
#include "models/line/units.hpp"

namespace simwarp::line {

struct Part {
  Micros entered;
  std::uint64_t number : 53;
  std::uint64_t product : 10;    // in the mix
  std::uint64_t is_product : 1;  // it counts in wip and has a pallet; a feeder part does not
};
static_assert(limits::products <= 1024);

struct Note {
  enum class Kind : std::uint32_t {
    nothing,
    offer,           // cell to buffer: a finished Part, which may still be on its machine
    taken,           // buffer to cell: one of its parts has gone
    want,            // cell to intake: a machine is free
    load,            // intake to cell: the main Part of a full kit
    rework,          // cell to intake: a Part to be done again
    load_rework,     // intake to cell: such a Part
    acquire,         // to a pool: a Demand
    release,         // to a pool: a Demand's count
    draw,            // to a inventory: a Demand
    delivery,        // a inventory to itself: a Demand's count
    machine_served,  // the answers to Demands
    repair_served,
    intake_served,
    source_served,
  };

  template <class Content>
  const Note& carrying(const Content& value) {
    content = std::bit_cast<decltype(content)>(value);
    return *this;
  }
  template <class Content>
  Content carried() const {
    return std::bit_cast<Content>(content);
  }

  Kind kind = Kind::nothing;
  std::uint32_t slot = 0;
  std::array<std::uint64_t, 2> content{};
};

/// Under Time Warp a section may see an answer twice, or one to a request that has been undone, until the
/// anti-message comes. It must not crash on that; the exception is undone with the step.
inline void require_awaited(bool awaited) {
  if (!awaited) throw Error("a section got an answer that nothing was waiting for");
}

/// A request for workers, a pallet or stock items, and the note that grants it.
struct Demand {
  std::uint32_t count = 0;
  Note::Kind answer = Note::Kind::nothing;
  Address claimant;
};

}  // namespace simwarp::line
