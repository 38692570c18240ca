// A machine's claims on stock and carriers.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/provider.hpp"
#include "models/line/floor/states.hpp"

namespace simwarp::line {

class Section;

class Claims final : public Claimant {
 public:
  Claims(Section& section, std::uint32_t station);

  void make(std::uint32_t provider, std::uint32_t count, std::uint32_t job);
  /// Waits for those that were made since the last such wait.
  Bin::Move all_granted() { return grants_.take(std::exchange(made_, 0)); }

  /// What it waits for, or else what came last.
  Awaited last_awaited() const;
  // These are `none` if it waits for no such thing.
  std::uint32_t awaited_carrier() const;
  std::uint32_t awaited_bins() const;

 private:
  void answer(const Note& note) override;

  Section& section_;
  Address address_;
  std::uint32_t station_;
  std::uint32_t made_ = 0;
  boost::container::small_vector<std::uint32_t, 2> open_;  // their providers
  std::uint32_t last_provider_ = none;                     // of those that came last, the first
  Micros last_answer_ = 0;
  Bin grants_;
};

}  // namespace simwarp::line
