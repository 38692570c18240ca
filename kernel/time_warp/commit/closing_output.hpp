// What a rank's LPs print and record in finish(). It goes to the first rank in the order of the LPs, a piece
// in each round, so that no rank holds much of it.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>
#include <simwarp/detail/kernel/substrate/transport/vote.hpp>
#include <simwarp/detail/kernel/time_warp/commit/packed_effects.hpp>

#include <cstdint>
#include <deque>

namespace simwarp::detail {

class ClosingOutput {
 public:
  /// It comes after every step.
  static Stamp stamp_of(std::uint32_t lp) { return {forever, lp}; }

  /// Runs finish() for as many more LPs as there is room for.
  void fill(Population& population, Time end_time);

  void add_to(Vote& own) const;

  /// The next piece is for the LPs before this; UINT32_MAX for the last. All ranks get the same.
  std::uint32_t end_of_piece(const Vote& sum, LpId lps);

  /// Packed.
  std::string take_before(std::uint32_t lp);

 private:
  std::deque<Effect> effects_;
  std::size_t bytes_ = 0;
  std::uint32_t next_slot_ = 0;
  std::uint32_t next_lp_ = 0;
  std::uint32_t sent_until_ = 0;
};

}  // namespace simwarp::detail
