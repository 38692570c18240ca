// A source: a process that brings parts at drawn or recorded times.
#pragma once

#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/gate.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Arrivals : public Process {
 public:
  Arrivals(Section& section, std::uint32_t supply, Buffer& queue, std::uint32_t slot);

  void pallet_granted();
  void report() const;

 private:
  Task body() override;
  void arrive();

  Section& section_;
  const Source& source_;
  Buffer& queue_;
  Gate gate_;
  Variates gaps_;
  std::uint64_t arrivals_ = 0;
  std::uint64_t awaiting_pallets_ = 0;
  std::uint32_t supply_;
  std::uint32_t slot_;
};

}  // namespace simwarp::line
