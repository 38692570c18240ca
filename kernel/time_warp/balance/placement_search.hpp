// Looks for a better placement early in a run, when the model gives no graph and its ids say little.
//
// All ranks sample their messages until one has enough. If half of them find their LPs' partners scattered,
// the first rank gets the samples, and tells all if it has found something much better.
#pragma once

#include <simwarp/detail/kernel/substrate/placement/traffic.hpp>
#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>

#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace simwarp::detail {

class PlacementSearch {
 public:
  PlacementSearch(const Model& model, Transport& transport, Aggregator& aggregator, TrafficSample& sample)
      : model_(model), transport_(transport), aggregator_(aggregator), sample_(sample) {}

  void add_to(Vote& own) const;

  /// `expected_seconds` is a guess for the whole run, and the same on all ranks.
  void take_sum(const Vote& sum, const Placement& placement, double expected_seconds);
  void take_parcel(int rank, Parcel kind, std::string_view bytes);

  /// Makes do with the sample as it is. All ranks call it in the same round.
  void hurry() { is_hurried_ = true; }
  bool is_over() const { return phase_ == Phase::over; }

  /// Two rounds after a sum with Vote::new_placement, on every rank.
  Placement take_placement();

 private:
  enum class Phase : std::uint8_t { sampling, judging, searching, over };

  void search();

  const Model& model_;
  Transport& transport_;
  Aggregator& aggregator_;
  TrafficSample& sample_;
  Phase phase_ = Phase::sampling;
  bool is_hurried_ = false;
  int rounds_searched_ = 0;
  bool is_scattered_ = false;
  std::map<int, std::vector<Talk>> samples_;  // on the first rank
  std::vector<int> found_;
};

}  // namespace simwarp::detail
