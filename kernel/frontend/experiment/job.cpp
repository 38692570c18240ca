#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <simwarp/detail/kernel/frontend/simulate/conduct.hpp>
#include <simwarp/detail/lp/message/output.hpp>

#include <fmt/format.h>

#include <map>
#include <simwarp/detail/lp/statistics/series.hpp>

namespace simwarp {
namespace detail {

struct ReportedNumber {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& figure& value;
  }

  std::string figure;
  double value = 0;
};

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

}  // namespace

std::unique_ptr<Trial> prepare_trial(const Experiment::Run& run) {
  const InputArena::Scope preparing(InputArena::Phase::prepare);
  return std::make_unique<Trial>(run.scenario->prepare(run.replication));
}

void run_trial(Trial& trial, const Options& options, const Cluster& group, const CheckpointPlace& place,
               JobResult& result) {
  gather_reports(trial.model, result.figures);
  const Results results = conduct(trial.model, options, group, place);
  if (group.rank() != 0) return;
  result.results = results;
  result.results.end_time *= trial.model.time_scale;
  if (results.restarted_at) result.results.restarted_at = *results.restarted_at * trial.model.time_scale;
  result.results.statistics.clear();
  result.results.series.clear();
  result.results.by_lp.clear();
  for (const Summary& statistic : results.statistics) add_statistic(result.figures, statistic);
  if (trial.measure) trial.measure(results, result.figures);
  const auto& [values, names] = result.figures;
  if (!names.empty() && names.size() != values.size())
    throw Error("a run's figures need a name each, or none");
  if (names.size() == values.size()) add_breakdown(result.figures, results, trial.model);
  if (trial.measure_table) result.table = trial.measure_table();
}

}  // namespace detail

void report(std::string_view figure, double value) {
  add_to_digest(value);
  record(detail::ReportedNumber{std::string(figure), value});
}

}  // namespace simwarp
