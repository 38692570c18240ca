#include <simwarp/detail/kernel/time_warp/balance/placement_search.hpp>

#include <bit>
#include <utility>

namespace simwarp::detail {

void PlacementSearch::add_to(Vote& own) const {
  own.raise(Vote::sample_full, !sample_.is_open());
  own.raise(Vote::new_placement, transport_.rank() == 0 && !found_.empty());
  own.scattered_ranks = is_scattered_ ? 1 : 0;
}

void PlacementSearch::take_sum(const Vote& sum, const Placement& placement, double expected_seconds) {
  const int ranks = transport_.size();
  if (phase_ == Phase::sampling && (is_hurried_ || sum.has(Vote::sample_full))) {
    sample_.close();
    constexpr LpId most_lps = 1 << 20;  // the first rank holds the whole sample
    const double search_seconds =
        15e-6 * static_cast<double>(model_.lps * std::bit_width(static_cast<unsigned>(ranks - 1)));
    const bool may_pay = ranks > 1 && !has_graph(model_) && model_.lps <= most_lps &&
                         model_.lps >= 4 * LpId{ranks} &&
                         expected_seconds > 5 * (sum.survey.elapsed + search_seconds);
    is_scattered_ = may_pay && sample_.is_scattered(placement, model_.lps);
    phase_ = Phase::judging;
  } else if (phase_ == Phase::judging) {
    phase_ = 2 * static_cast<int>(sum.scattered_ranks) < ranks ? Phase::over : Phase::searching;
    if (phase_ == Phase::over) return;
    const std::string bytes = encode(sample_.talks());
    transport_.rank() == 0 ? take_parcel(0, Parcel::traffic, bytes)
                           : aggregator_.post_parcel(0, Parcel::traffic, bytes);
  } else if (phase_ == Phase::searching && ++rounds_searched_ == 2) {
    phase_ = Phase::over;  // one round brought the samples, and the next would have brought the news
  }
}

void PlacementSearch::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (kind == Parcel::placement) {
    found_ = decode<std::vector<int>>(bytes);
    return;
  }
  samples_[rank] = decode<std::vector<Talk>>(bytes);
  if (std::ssize(samples_) == transport_.size()) search();
}

void PlacementSearch::search() {
  std::vector<Talk> talks;
  for (const auto& [rank, sample] : std::exchange(samples_, {}))
    talks.insert(talks.end(), sample.begin(), sample.end());
  const std::vector<int> present = Placement(model_, 0, transport_.size()).ranks_of_all(model_.lps, 0);
  found_ = better_placement(talks, present, transport_.size()).value_or(std::vector<int>());
  if (found_.empty()) return;
  const std::string bytes = encode(found_);
  for (int rank = 1; rank < transport_.size(); ++rank)
    aggregator_.post_parcel(rank, Parcel::placement, bytes);
}

Placement PlacementSearch::take_placement() { return {std::exchange(found_, {}), transport_.rank()}; }

}  // namespace simwarp::detail
