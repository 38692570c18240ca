#include <simwarp/detail/kernel/time_warp/commit/output_merger.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

constexpr auto later_run = [](const auto& a, const auto& b) { return b->next < a->next; };

}  // namespace

void OutputMerger::take_parcel(int rank, Parcel kind, std::string_view bytes) {
  switch (kind) {
    case Parcel::effects:
      runs_.push_back(std::make_unique<Run>(Run{EffectHead::at(bytes.data()), std::string(bytes), 0}));
      std::ranges::push_heap(runs_, later_run);
      break;
    case Parcel::totals: totals_[rank] = decode<RankTotals>(bytes); break;
    case Parcel::failure: failures_.emplace(rank, decode<Failure>(bytes)); break;
    default: break;
  }
}

void OutputMerger::release(Stamp bound) {
  while (failures_.empty() && !runs_.empty() && Stamp{runs_[0]->next.time, runs_[0]->next.depth} < bound) {
    std::ranges::pop_heap(runs_, later_run);
    Run& run = *runs_.back();
    run.place += unpack(run.packed.data() + run.place, effect_);
    if (run.place == run.packed.size()) {
      runs_.pop_back();
    } else {
      run.next = EffectHead::at(run.packed.data() + run.place);
      std::ranges::push_heap(runs_, later_run);
    }
    collector_.take(effect_);
  }
  if (failures_.empty()) collector_.flush();
}

Outcome OutputMerger::conclude(Ending ending, Time end_time) {
  if (!failures_.empty()) return {{}, failures_.begin()->second};
  std::vector<RankTotals> totals;
  totals.reserve(totals_.size());
  for (auto& [rank, of_rank] : totals_) totals.push_back(std::move(of_rank));
  return {collector_.conclude(ending, end_time, std::move(totals)), {}};
}

}  // namespace simwarp::detail
