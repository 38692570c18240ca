#include <simwarp/detail/kernel/time_warp/commit/output_merger.hpp>

#include <algorithm>
#include <iterator>

namespace simwarp::detail {

void OutputMerger::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  switch (kind) {
    case Parcel::effects: {
      auto effects = decode<std::vector<Effect>>(bytes);
      std::move(effects.begin(), effects.end(), std::back_inserter(effects_));
      break;
    }
    case Parcel::totals: totals_[rank] = decode<RankTotals>(bytes); break;
    case Parcel::failure: failures_.emplace(rank, decode<Failure>(bytes)); break;
    default: break;
  }
}

void OutputMerger::release(Stamp bound) {
  if (effects_.empty() || !failures_.empty()) return;
  std::stable_sort(effects_.begin(), effects_.end(), [](const Effect& a, const Effect& b) {
    return a.stamp == b.stamp ? a.lp < b.lp : a.stamp < b.stamp;
  });
  auto effect = effects_.begin();
  for (; effect != effects_.end() && effect->stamp < bound; ++effect) collector_.take(*effect);
  effects_.erase(effects_.begin(), effect);
  collector_.flush();
}

Outcome OutputMerger::conclude(Ending ending, Time end_time) {
  if (!failures_.empty()) return {{}, failures_.begin()->second};
  std::vector<RankTotals> totals;
  totals.reserve(totals_.size());
  for (auto& [rank, of_rank] : totals_) totals.push_back(std::move(of_rank));
  return {collector_.conclude(ending, end_time, std::move(totals)), {}};
}

}  // namespace simwarp::detail
