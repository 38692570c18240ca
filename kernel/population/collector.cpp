#include <simwarp/detail/kernel/population/collector.hpp>

#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>
#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp::detail {

Collector::Collector(const Model& model, const Options& options)
    : model_(model),
      own_outlet_(Outlet::in_use() == nullptr ? std::make_unique<Outlet>(options) : nullptr),
      outlet_(own_outlet_ ? own_outlet_.get() : Outlet::in_use()),
      traces_(options.trace != nullptr),
      is_checked_(options.check_rollback),
      series_(model.series_interval) {}

void Collector::take(const Effect& effect) {
  const RunArena::Use for_model(false);
  switch (effect.kind) {
    case Effect::Kind::line: outlet_->pass(static_cast<Outlet::Channel>(effect.type), effect.bytes); break;
    case Effect::Kind::record: take_record(effect); break;
    case Effect::Kind::trace:
      if (traces_ && effect.type == TraceScope::file) outlet_->pass(Outlet::Channel::trace, effect.bytes);
      break;
    case Effect::Kind::error: refuse(effect.bytes);
    case Effect::Kind::warning: take_warning(effect); break;
    case Effect::Kind::census: outlet_->pass_census(model_, decode<CensusFigures>(effect.bytes)); break;
    case Effect::Kind::broadcast:
    case Effect::Kind::stop: break;
  }
  if (copy_) copy_(effect);
}

// As an effect it is in a checkpoint's log, from which a later job brings the functions up to date.
CensusOrders Collector::hold_census(const CensusFigures& figures) {
  if (!outlet_->censuses().has(figures.time))
    take({{figures.time, 0}, 0, Effect::Kind::census, 0, encode(figures)});
  return outlet_->censuses().orders_at(figures.time);
}

void Collector::take_record(const Effect& effect) {
  if (effect.type == type_id<LpSummaries>) {
    pool_statistics(effect);
  } else if (effect.type == type_id<SeriesPart>) {
    series_.add(decode<SeriesPart>(effect.bytes));
  } else if (const auto taker = RecordTakers::of(model_).find(effect.type);
             taker != RecordTakers::of(model_).end()) {
    outlet_->pass(Outlet::Channel::record, effect.bytes, &taker->second);
  } else if (!model_.may_drop_records && effect.type != type_id<ReportedNumber>) {
    refuse(fmt::format(
        "LP {}: nothing takes its record of type {}. Give Model::on_record a function for that very type, or "
        "set Model::may_drop_records",
        effect.lp, type_name(effect.type)));
  }
}

void Collector::take_warning(const Effect& effect) {
  const auto trap = static_cast<Trap>(effect.type);
  if (trap != Trap::pointer_in_message && model_.may_cut_off_processes) return;
  if (trap == Trap::spawned_tasks_cut_off) {
    refuse(fmt::format(
        "{} had not finished when main returned, which ends the LP. To let processes run, end main with "
        "`co_await passivate()`. To cut them off, set Model::may_cut_off_processes",
        effect.bytes));
  }
  warnings_.note(trap, [&] { return effect.bytes; });
}

void Collector::refuse(const std::string& fault) {
  outlet_->begin_trace();
  flush();
  throw ModelError(fault);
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
      refuse(fmt::format("LP {}, at the end of the run: {}", effect.lp, clash.what()));
    }
  }
}

Results Collector::conclude(Ending ending, Time end_time, std::vector<RankTotals> totals) {
  outlet_->begin_trace();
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
      results_.waiting_processes.insert(results_.waiting_processes.end(), rank.waiting_processes.begin(),
                                        rank.waiting_processes.end());
    }
    results_.ranks.push_back(std::move(rank.profile));
  }
  for (const Summary& summary : results_.statistics) results_.digest += summary.digest();
  std::sort(results_.waiting_mains.begin(), results_.waiting_mains.end());
  std::sort(results_.waiting_processes.begin(), results_.waiting_processes.end());
  for (SeriesPool::Window& window : series_.windows(model_.warmup, end_time))
    results_.series.push_back({window.from, window.until, std::move(window.statistics)});
  results_.warnings = warnings_.sentences();
  if (is_checked_) results_.notes.emplace_back("The rollback check passed.");
  return std::move(results_);
}

}  // namespace simwarp::detail
