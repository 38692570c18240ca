// A crew, or the pallets: so many units, lent strictly first come, first served, to claimants in any section.
#pragma once

#include <cstdint>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Pool {
 public:
  Pool(Section& section, std::uint32_t index);

  void acquire(const Demand& claim);
  void release(std::uint32_t count);
  void report();

 private:
  auto answer();

  Section& section_;
  TokenPool<Demand> tokens_;
  std::uint64_t claims_made_ = 0;
  std::uint32_t index_;
};

}  // namespace simwarp::line
