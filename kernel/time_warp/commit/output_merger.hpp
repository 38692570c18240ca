// On the first rank: puts the committed effects of all ranks in the order of the run, and sums up the
// results.
#pragma once

#include <simwarp/detail/kernel/population/collector.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>
#include <simwarp/detail/kernel/time_warp/commit/packed_effects.hpp>
#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp::detail {

class OutputMerger {
 public:
  explicit OutputMerger(Collector collector) : collector_(std::move(collector)) {}

  void take_parcel(int rank, Parcel kind, std::string_view bytes);

  bool empty() const { return runs_.empty(); }

  /// Only once all effects before `bound` have arrived. Throws ModelError on reaching an error.
  void release(Stamp bound);

  /// Only once all effects up to its instant have been released.
  CensusOrders hold_census(const CensusFigures& figures) { return collector_.hold_census(figures); }

  Outcome conclude(Ending ending, Time end_time);

  bool has_failure() const { return !failures_.empty(); }

  /// For the engine that goes on.
  Collector take_collector() { return std::move(collector_); }

 private:
  /// One parcel of effects, which its rank has sorted.
  struct Run {
    EffectHead next;
    std::string packed;
    std::size_t place;
  };

  Collector collector_;
  std::vector<std::unique_ptr<Run>> runs_;  // a heap
  Effect effect_;
  std::map<int, RankTotals> totals_;
  std::map<int, Failure> failures_;
};

}  // namespace simwarp::detail
