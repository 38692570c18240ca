// A crew, the pallets or carriers: so many units, lent strictly first come, first served, to claimants in any
// section.
#pragma once

#include <cstdint>
#include <memory>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Pool {
 public:
  Pool(Section& section, std::uint32_t index);

  void acquire(const Demand& claim);
  void release(std::uint32_t count);
  /// Releases a carrier once it has come back.
  void bring_back();
  bool has_one_free() const { return tokens_.queue().empty() && tokens_.lent.level() < size_; }
  bool is_awaited() const { return !tokens_.queue().empty(); }
  bool is_crew() const { return index_ < section_.layout.pallet_pool(); }
  void report();

 private:
  auto answer();

  Section& section_;
  std::uint32_t size_;
  TokenPool<Demand> tokens_;
  std::unique_ptr<LevelAccount> by_shift_;
  std::unique_ptr<Variates> ways_back_;
  Micros last_empty_ = 0;
  std::uint64_t claims_made_ = 0;
  std::uint32_t index_;
};

}  // namespace simwarp::line
