// A source: a process that brings parts at drawn or recorded times, as its orders say, or when they are
// called.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/gate.hpp"
#include "models/line/floor/router.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Arrivals final : public Process, public Claimant {
 public:
  Arrivals(Section& section, std::uint32_t index);

  /// Releases parts in place of a scrapped one, unless its order has enough to spare.
  void remake(const Loss& loss);
  void release_called(Part part);
  void report() const;

 private:
  Task body() override;
  /// Brings a pallet.
  void answer(const Note& note) override;
  /// When the source's own clock has run on by `span`.
  Micros after(Micros from, Micros span) const;
  void release(const PlannedOrder& order, std::uint64_t number);
  void arrive(Part part);
  void enter(Part part);
  void claim_pallet();

  Section& section_;
  std::uint32_t index_, supply_;
  const Source& source_;
  Address address_;
  const Shift* shift_ = nullptr;
  Buffer* queue_;
  std::optional<Router> router_;  // if there is no queue
  Gate gate_;
  Variates gaps_;
  Fifo<Part> awaiting_pallets_;
  std::map<std::uint64_t, double> spare_;  // by first part: products beyond the quantity, once one was lost
  std::uint64_t arrivals_ = 0;
};

}  // namespace simwarp::line
