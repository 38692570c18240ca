#include <simwarp/kernel/engine/collector.hpp>

#include <algorithm>
#include <iostream>

namespace simwarp::detail {

Collector::Collector(const Model& model, const Options& options)
    : model_(model), output_(options.output != nullptr ? *options.output : std::cout) {}

void Collector::take(const Effect& effect) {
  switch (effect.kind) {
    case Effect::Kind::line:
      output_ << effect.bytes;
      unflushed_ = true;
      break;
    case Effect::Kind::record:
      if (const auto taker = model_.record_takers_.find(effect.type); taker != model_.record_takers_.end()) {
        taker->second(effect.bytes);
      }
      break;
    case Effect::Kind::error: flush(); throw ModelError(effect.bytes);
    case Effect::Kind::stop: break;
  }
}

void Collector::flush() {
  if (std::exchange(unflushed_, false) && !output_.flush())
    throw Error("the model's output could not be written");
}

Results Collector::conclude(Ending ending, Time end_time, std::vector<RankTotals> totals) {
  flush();
  results_.ending = ending;
  results_.end_time = end_time;
  results_.lps = model_.lps;
  for (RankTotals& rank : totals) {
    results_.digest += rank.digest;
    results_.dropped_messages += rank.dropped_messages;
    results_.events_committed += rank.profile.events_committed;
    results_.events_rolled_back += rank.profile.events_rolled_back;
    results_.anti_messages += rank.profile.anti_messages;
    if (ending == Ending::nothing_left) {
      results_.waiting_mains.insert(results_.waiting_mains.end(), rank.waiting_mains.begin(),
                                    rank.waiting_mains.end());
    }
    results_.ranks.push_back(std::move(rank.profile));
  }
  std::sort(results_.waiting_mains.begin(), results_.waiting_mains.end());
  return std::move(results_);
}

}  // namespace simwarp::detail
