// The notes by which the pieces of a plant talk, within a section or between two. They have no padding.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "models/line/floor/part.hpp"

namespace simwarp::line {

struct Note {
  enum class Kind : std::uint32_t {
    // To a buffer.
    offer,   // a finished Part, which may still be on its machine
    ready,   // from itself: one more part can be taken
    cancel,  // a Cancellation; the tag is the count

    // To a station. The tag is the station or source that a Part comes from.
    taken,          // a part of its buffer has gone
    arrive,         // a Part on its route, at the end of its travel
    pass,           // the same, with no travel
    pass_blocking,  // the same, from a machine that is blocked until the part has a place
    pass_leading,   // the same, and the machine has more
    moved_on,       // the answer to that: the Part
    rework,         // a Part to be done again
    expect,         // a Part that it is to take in sequence
    forget,         // such a Part, which will not come after all

    // To a provider: a Request. The tag is from tag_of_call().
    request,
    release,

    // To a depot.
    ride,      // a Part to be carried from the station that is the tag
    unloaded,  // a Part that has found a place; the tag is its station

    // To a claimant, with that tag: a Request whose count is the provider.
    granted,
    revoked,

    leave,     // to a section: a Part at the end of its last travel
    dispatch,  // from itself; the slot is a Consignment's
    call,      // to a source: a Part to release; the tag is the station
    remake,    // to a source: a Loss; the tag is the station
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

  Kind kind : 8 = Kind::offer;
  std::uint32_t tag : 24 = 0;
  std::uint32_t slot = 0;
  std::array<std::uint64_t, 2> content{};
};

/// Under Time Warp a section may see an answer twice, or one to a request that has been undone, until the
/// anti-message comes. It must not crash on that; the exception is undone with the step.
inline void require_awaited(bool awaited) {
  if (!awaited) throw Error("a section got an answer that nothing was waiting for");
}

/// A finished part on its way to its next step.
struct Consignment {
  Part part;
  Micros travel;
  std::uint64_t from;  // a station or a source
  std::uint32_t fleet;
  Note::Kind kind;  // with no travel and no fleet
};

/// Of parts that were called for a product which has since been scrapped.
struct Cancellation {
  std::uint64_t number;
  Micros called_by;  // at the latest; a later part is for another product of that number
};

/// For workers, a pallet, carriers, stock items or bins.
struct Request {
  Request() = default;
  explicit Request(std::uint32_t its_count, std::uint32_t from_row = 0, Address from = {})
      : count(its_count), row(from_row & Note::most_tag), claimant(from) {}

  std::uint32_t count = 0;
  std::uint32_t row : 24 = 0;           // of the station or source
  std::uint32_t is_for_repair : 1 = 0;  // or for a service
  std::uint32_t is_complete : 7 = 0;    // of a release: the work is done, or the carrier has come back
  Address claimant{};
};

/// Tells a claimant's call from its last few, and orders those of one station by its jobs.
inline std::uint32_t tag_of_call(std::uint32_t job, std::uint32_t call = 0) {
  return (job << 4U | (call & 15U)) & Note::most_tag;
}

/// A scrapped part of an order, and the products that it would have given.
struct Loss {
  std::uint64_t number;
  double products;
};

}  // namespace simwarp::line
