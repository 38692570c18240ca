// On the first rank: puts the committed effects of all ranks in the order of the run, and sums up the
// results.
#pragma once

#include <simwarp/kernel/engine/collector.hpp>
#include <simwarp/kernel/engine/outcome.hpp>
#include <simwarp/kernel/warp/post_office.hpp>

#include <map>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class FrontDesk {
 public:
  FrontDesk(const Model& model, const Options& options) : collector_(model, options) {}

  void take_parcel(int rank, Parcel kind, std::string_view bytes);

  /// Only once all effects before `bound` have arrived. Throws ModelError on reaching an error.
  void release(Stamp bound);

  Outcome conclude(Ending ending, Time end_time);

 private:
  Collector collector_;
  std::vector<Effect> effects_;
  std::map<int, RankTotals> totals_;
  std::map<int, Failure> failures_;
};

}  // namespace simwarp::detail
