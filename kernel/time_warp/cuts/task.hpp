// Something that the ranks do together at a cut. states.hpp has the protocol.
#pragma once

#include <simwarp/detail/kernel/time_warp/rank/rank.hpp>

namespace simwarp::detail {

/// Each of the three calls comes on all ranks, once all that was sent before it has arrived. Every step up to
/// `time` has then been taken and committed, and none after it.
class CutTask {
 public:
  struct Cut {
    Time time;
    const Vote& sum;
  };

  virtual ~CutTask() = default;

  /// If not, the ranks stop wherever they are, and drop what is in flight.
  virtual bool keeps_lps() const { return true; }

  /// Asked until the ranks drain.
  virtual bool is_wanted() const { return true; }

  virtual void send(const Cut& /*cut*/) {}
  virtual void receive(const Cut& /*cut*/) {}
  virtual void conclude(const Cut& /*cut*/) {}
};

}  // namespace simwarp::detail
