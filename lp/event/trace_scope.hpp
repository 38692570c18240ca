// Which LPs and times of a run are traced, and for whom.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

struct TraceScope {
  /// The type of an Effect that is a row.
  enum Reader : std::uint16_t { file, inspector_only };

  bool is_for_file(LpId lp) const { return has_file && (lps.empty() || std::ranges::binary_search(lps, lp)); }
  bool is_for_file(LpId lp, Time time) const { return time >= from && time <= until && is_for_file(lp); }

  /// Whether the LP must keep track of its processes. It does so before `from`, too, so that they have the
  /// same numbers as in a whole trace.
  bool follows(LpId lp, Time time) const {
    return wants_all_rows || (time <= until && is_for_file(lp)) || std::ranges::count(dumped, lp) > 0;
  }

  bool is_empty() const { return !has_file && !wants_all_rows && dumped.empty(); }

  bool has_file = false;
  std::vector<LpId> lps;  // in order; empty for all
  Time from = 0;
  Time until = forever;

  bool wants_all_rows = false;
  std::vector<LpId> dumped;
};

}  // namespace simwarp::detail
