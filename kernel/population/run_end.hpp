// When a run ends, and why, as far as is known. Both engines keep to it.
#pragma once

#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <algorithm>
#include <limits>

namespace simwarp::detail {

struct RunEnd {
  explicit RunEnd(const Model& model) : time(std::min(model.end, std::numeric_limits<Time>::max())) {}

  /// Whether nothing has cut the run short so far.
  bool is_as_planned() const { return reason == Ending::end_time; }

  /// An interrupt at the very end changes nothing, so the results are then not partial.
  void bring_forward(Time to, Ending why) {
    if (to > time || (to == time && why == Ending::interrupted)) return;
    time = to;
    reason = why;
  }

  void note_nothing_left(const Model& model, Time last_step) {
    if (!is_as_planned()) return;
    reason = Ending::nothing_left;
    if (model.end == forever) time = last_step;
  }

  Time time;  // steps at this time still run
  Ending reason = Ending::end_time;
};

}  // namespace simwarp::detail
