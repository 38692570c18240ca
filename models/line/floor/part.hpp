// A part on its way through the plant.
#pragma once

#include <compare>
#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/layout/layout.hpp"

namespace simwarp::line {

/// Packed, since the speed of a large line goes by how much of it the cache holds.
struct Part {
  Micros entered() const { return static_cast<Micros>(static_cast<std::int64_t>(entered_at)); }
  void enter_at(Micros moment) {
    entered_at = static_cast<std::uint64_t>(static_cast<std::int64_t>(moment)) & ((1ULL << 52U) - 1);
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
  std::uint64_t step : 12;    // of its route, from 1; 0 off the routes
  std::uint64_t number : 33;  // a called part has that of its product
  std::uint64_t level : 5;    // see CallPlan
  std::uint64_t is_called : 1;
  std::uint64_t product : 10;
  std::uint64_t is_product : 1;  // it counts in wip; a feeder part does not
  std::uint64_t of_order : 1;
  std::uint64_t is_copy : 1;    // `makes` made it, and another has the pallet
  std::uint64_t carriers : 12;  // two places, each 0 or a carrier's index + 1
};
static_assert(limits::products <= 1024 && limits::route_steps < 4095 && limits::carriers < 64);
static_assert(limits::duration < 0x1p52 && limits::stations < 1U << 24U && limits::sequences < 32);

inline Part new_part(std::uint64_t number, std::uint32_t product, bool is_product) {
  Part part{0, 0, number & ((1ULL << 33U) - 1), 0, false, product & 1023U, is_product, false, false, 0};
  part.enter_at(time());
  return part;
}

/// The order in which parts were released.
struct Serial {
  auto operator<=>(const Serial&) const = default;

  Micros released = -1;  // those that are there at the start come first, in no order
  std::uint64_t number = 0;
};

inline Serial serial_of(const Layout& layout, Part part) {
  const bool was_there = !part.of_order && !part.is_called && part.entered_at == 0 &&
                         part.number <= layout.orders.parts() + layout.starting_products;
  return was_there ? Serial() : Serial{part.entered(), part.number};
}

/// A part in a queue. Tickets number the arrivals in one section.
struct Waiting {
  Part part;
  Micros since;
  std::uint64_t ticket = 0;
};

/// The step that it is to do next, among all steps; `none` if it has none left.
inline std::uint32_t step_of(const Layout& layout, Part part) {
  if (part.step == 0) return none;
  const std::uint32_t step = layout.flow.first_step(part.product) + static_cast<std::uint32_t>(part.step) - 1;
  return step < layout.flow.first_step(static_cast<std::uint32_t>(part.product) + 1) ? step : none;
}

}  // namespace simwarp::line
