// A crew, the pallets or carriers: so many units, lent strictly first come, first served.
#pragma once

#include <cstdint>
#include <memory>

#include "models/line/floor/level_account.hpp"
#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Pool final : public Provider {
 public:
  Pool(Section& section, std::uint32_t index);

  void request(const Request& request, std::uint32_t call) override;
  /// A carrier first goes its way back.
  void release(const Request& request) override;
  bool is_awaited() const override { return !tokens_.queue().empty(); }
  void report() override;

  bool has_one_free() const { return tokens_.queue().empty() && tokens_.lent.level() < size_; }
  bool try_to_take_one();

 private:
  /// A request that waits.
  struct Claim {
    std::uint32_t count, call;
    Address claimant;
  };

  auto answer();

  Section& section_;
  std::uint32_t size_;
  std::uint32_t index_;
  std::unique_ptr<AccountByShift> by_shift_;
  std::unique_ptr<Variates> ways_back_;
  Micros last_empty_ = 0;
  std::uint64_t claims_made_ = 0;
  TokenPool<Claim> tokens_;
};

}  // namespace simwarp::line
