#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>
#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>
#include <simwarp/detail/lp/message/output.hpp>

#include <fmt/format.h>

#include <map>
#include <simwarp/detail/lp/statistics/series.hpp>

namespace simwarp {
namespace detail {

namespace {

void gather_reports(Model& model, Measurements& figures) {
  model.on_record<ReportedNumber>(
      [&figures, places = std::map<std::string, std::size_t>()](const ReportedNumber& number) mutable {
        const auto [place, is_new] = places.try_emplace(number.figure, figures.values.size());
        if (is_new) figures.add(number.figure, 0);
        figures.values[place->second] += number.value;
      });
}

void add_statistic(Measurements& figures, const Summary& statistic, const std::string& part = {}) {
  const std::string subject = statistic.name() + part;
  for (Figure& figure : statistic.figures()) figures.add(subject, std::move(figure.name), figure.value);
  double lower = -forever;
  for (const auto& [upper, weight] : statistic.cells()) {
    figures.add(subject, upper < forever ? fmt::format("up_to_{}", upper) : fmt::format("above_{}", lower),
                weight);
    lower = upper;
  }
}

// A window is named by the end that was planned for it, so that runs which stop at different times line up.
void add_breakdown(Measurements& figures, const Results& results, const Model& model) {
  for (const Results::Window& window : results.series) {
    const Time until = std::min(
        (window_of((window.from + window.until) / 2, model.series_interval) + 1) * model.series_interval,
        model.end);
    for (const Summary& statistic : window.statistics)
      add_statistic(figures, statistic, fmt::format("{}{:.15g}", window_mark, until * model.time_scale));
  }
  for (const Results::OfLp& own : results.by_lp) {
    for (const Summary& statistic : own.statistics)
      add_statistic(figures, statistic, fmt::format("{}{}", lp_mark, own.lp));
  }
}

void measure(const Trial& trial, const Results& results, JobResult& result) {
  for (const Summary& statistic : results.statistics) add_statistic(result.figures, statistic);
  if (trial.measure) trial.measure(results, result.figures);
  const auto& [values, names] = result.figures;
  if (!names.empty() && names.size() != values.size())
    throw Error("a run's figures need a name each, or none");
  if (names.size() == values.size()) add_breakdown(result.figures, results, trial.model);
  if (trial.measure_table) result.table = trial.measure_table();
}

/// What measure() needs of the results, and a JobResult does not keep.
struct Closing {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& end_time& statistics& series& by_lp;
  }

  Time end_time = 0;
  std::vector<Summary> statistics;
  std::vector<Results::Window> series;
  std::vector<Results::OfLp> by_lp;
};

}  // namespace

std::unique_ptr<Trial> prepare_trial(const Experiment::Run& run) {
  const InputArena::Scope preparing(InputArena::Phase::prepare);
  return std::make_unique<Trial>(run.scenario->prepare(run.replication));
}

std::uint64_t takers_of(const Trial& trial) {
  const auto& takers = RecordTakers::of(trial.model);
  if (trial.records_only_feed_measure || takers.empty()) return 0;
  std::uint64_t sum =
      RecordTakers::take_pointers(trial.model) ? reinterpret_cast<std::uintptr_t>(&takers_of) : 0;
  for (const auto& [type, take] : takers) sum += fold_text(0, lasting_type_name(type));
  return sum | 1;
}

void run_trial(Trial& trial, Options options, const Cluster& group, const RunSetting& setting,
               const RecordRoute& route, JobResult& result) {
  result.records = {.takers = takers_of(trial), .is_watched = route.is_watched};
  gather_reports(trial.model, result.figures);
  std::optional<RecordLog> log;
  if (group.rank() == 0 && route.sink && (result.records.takers != 0 || route.is_watched)) {
    log.emplace(route.sink).tap(trial.model, options, !route.is_direct);
    result.is_measured = route.is_direct;
    result.awaits_replay = !route.is_direct;
  }
  Results results;
  const Fault fault = Fault::of([&] { results = conduct(trial.model, options, group, setting); });
  if (log && !fault)
    log->add_closing(encode(Closing{results.end_time, results.statistics, results.series, results.by_lp}));
  if (log) log->close(result.records);
  fault.throw_if_any();
  if (group.rank() != 0) return;
  result.results = results;
  result.results.end_time *= trial.model.time_scale;
  if (results.restarted_at) result.results.restarted_at = *results.restarted_at * trial.model.time_scale;
  result.results.statistics.clear();
  result.results.series.clear();
  result.results.by_lp.clear();
  if (result.is_measured) measure(trial, results, result);
}

void replay_trial(Trial& trial, std::ostream* output, std::ostream* trace, JobResult& result) {
  result.figures = {};
  gather_reports(trial.model, result.figures);
  if (!result.record_log) return;
  const std::optional<std::string> bytes = RecordLog::replay(*result.record_log, trial.model, output, trace);
  if (!bytes) return;
  Closing closing = decode<Closing>(*bytes);
  Results results = result.results;
  results.end_time = closing.end_time;
  results.statistics = std::move(closing.statistics);
  results.series = std::move(closing.series);
  results.by_lp = std::move(closing.by_lp);
  if (results.restarted_at) *results.restarted_at /= trial.model.time_scale;
  measure(trial, results, result);
}

}  // namespace detail

void report(std::string_view figure, double value) {
  add_to_digest(value);
  record(detail::ReportedNumber{std::string(figure), value});
}

}  // namespace simwarp
