#include <simwarp/detail/kernel/population/collector.hpp>

#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>
#include <simwarp/detail/lp/process/trace.hpp>
#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace simwarp::detail {

Collector::Collector(const Model& model, const Options& options)
    : model_(model),
      output_(options.output != nullptr ? *options.output : std::cout),
      trace_(options.trace),
      is_checked_(options.check_rollback),
      series_(model.series_interval) {}

void Collector::take(const Effect& effect) {
  const RunArena::Use for_model(false);
  switch (effect.kind) {
    case Effect::Kind::line:
      output_ << effect.bytes;
      unflushed_ = true;
      break;
    case Effect::Kind::record: take_record(effect); break;
    case Effect::Kind::trace:
      begin_trace();
      if (trace_ != nullptr) *trace_ << effect.bytes;
      break;
    case Effect::Kind::error: flush(); throw ModelError(effect.bytes);
    case Effect::Kind::warning:
      warnings_.note(static_cast<Trap>(effect.type), [&] { return effect.bytes; });
      break;
    case Effect::Kind::stop: break;
  }
  if (copy_) copy_(effect);
}

void Collector::take_record(const Effect& effect) {
  if (effect.type == type_id<LpSummaries>) {
    pool_statistics(effect);
  } else if (effect.type == type_id<SeriesPart>) {
    series_.add(decode<SeriesPart>(effect.bytes));
  } else if (const auto taker = RecordTakers::of(model_).find(effect.type);
             taker != RecordTakers::of(model_).end()) {
    taker->second(effect.bytes);
  } else {
    warnings_.note(Trap::record_without_taker,
                   [&] { return fmt::format("LP {}: {}", effect.lp, type_name(effect.type)); });
  }
}

// LPs report in the order of their ids, so the sums round alike on any rank count.
void Collector::pool_statistics(const Effect& effect) {
  LpSummaries report = decode<LpSummaries>(effect.bytes);
  if (model_.statistics_by_lp) results_.by_lp.push_back({effect.lp, report.summaries});
  for (Summary& summary : report.summaries) {
    const auto [place, is_new] = statistic_places_.try_emplace(summary.name(), results_.statistics.size());
    if (is_new) {
      results_.statistics.push_back(std::move(summary));
      continue;
    }
    try {
      results_.statistics[place->second].merge(summary);
    } catch (const Error& clash) {
      flush();
      throw ModelError(fmt::format("LP {}, at the end of the run: {}", effect.lp, clash.what()));
    }
  }
}

// Not in the constructor, as ranks that write nothing may have a collector too.
void Collector::begin_trace() {
  if (trace_ != nullptr && !std::exchange(trace_has_begun_, true)) *trace_ << trace_heading;
}

void Collector::flush() {
  if (trace_has_begun_ && !trace_->flush()) throw Error("the trace could not be written");
  if (std::exchange(unflushed_, false) && !output_.flush())
    throw Error("the model's output could not be written");
}

Results Collector::conclude(Ending ending, Time end_time, std::vector<RankTotals> totals) {
  begin_trace();
  flush();
  results_.ending = ending;
  results_.end_time = end_time;
  results_.lps = model_.lps;
  bool has_pointer = false;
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
    if (rank.pointed_into && !std::exchange(has_pointer, true))
      warnings_.note(Trap::pointer_into_lp, [&] { return fmt::format("LP {}", *rank.pointed_into); });
    results_.ranks.push_back(std::move(rank.profile));
  }
  for (const Summary& summary : results_.statistics) results_.digest += summary.digest();
  std::sort(results_.waiting_mains.begin(), results_.waiting_mains.end());
  for (SeriesPool::Window& window : series_.windows(model_.warmup, end_time))
    results_.series.push_back({window.from, window.until, std::move(window.statistics)});
  results_.warnings = warnings_.sentences();
  if (is_checked_) results_.notes.emplace_back("The rollback check passed.");
  return std::move(results_);
}

}  // namespace simwarp::detail
