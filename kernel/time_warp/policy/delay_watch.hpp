// Learns a model's lookahead from the delays that its messages have had.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <algorithm>
#include <array>

namespace simwarp::detail {

class DelayWatch {
 public:
  DelayWatch() { shortest_.fill(forever); }

  /// Messages sent at time 0 do not count, as models often set themselves up with no delay.
  void note(Time delay, Time sent_at) {
    if (delay < shortest_.back() && sent_at > 0) [[unlikely]] {
      shortest_.back() = delay;
      std::rotate(std::upper_bound(shortest_.begin(), shortest_.end() - 1, delay), shortest_.end() - 1,
                  shortest_.end());
    }
  }

  ShortDelays delays() const { return {shortest_.front(), shortest_.back()}; }

 private:
  std::array<Time, ShortDelays::count> shortest_;
};

}  // namespace simwarp::detail
