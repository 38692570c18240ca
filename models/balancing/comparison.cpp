#include "models/balancing/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/line/input/study.hpp"
#include "models/line/results/estimates.hpp"
#include "models/line/results/trial.hpp"

namespace simwarp::balancing {

std::string balance_name(std::size_t candidate) { return fmt::format("balance {}", candidate + 1); }

LineSettings usual_settings(const TaskList& list, const Assignment& assignment, const Coupling& coupling,
                            Micros takt) {
  if (!coupling.is_paced) takt = static_cast<Micros>(longest_load(list.problem(), assignment));
  const auto stations = static_cast<double>(stations_in(assignment));
  // A window of whole repeats of the sequence makes the products in their shares.
  const auto repeat = static_cast<double>(std::max<std::size_t>(list.sequence.size(), 1));
  const double warmup = 100 + stations * (list.varies() ? 2 + std::min(coupling.buffer, 10U) : 1);
  const double length = repeat * std::ceil((list.varies() ? 2000 : 100) / repeat);
  const auto span = [&](double takts) { return std::min(takts * takt, tables::limits::duration / 2); };
  return {coupling, takt, span(warmup), span(length), list.varies() ? 10U : 1U};
}

Comparison compare_studies(Experiment& experiment, const std::vector<std::string>& studies) {
  std::vector<Scenario> scenarios;
  std::shared_ptr<line::Plant> plant;
  for (const std::string& study : studies) {
    plant = std::make_shared<line::Plant>();
    plant->file = balance_name(scenarios.size());
    tables::Files files;
    line::read_study(study, *plant, files);
    scenarios.push_back(
        {plant->file, [plant](std::uint64_t /*replication*/) { return line::trial_of(plant); }});
  }
  std::vector<Estimates> found = experiment.compare(scenarios);

  Comparison comparison;
  const line::FigurePlaces places(*plant);
  for (Estimates& each : found) {
    each.values.resize(places.size());  // after an interruption some have no runs
    const Estimate& throughput = each.values[places.totals().place_of("throughput_per_hour")];
    comparison.performances.push_back({throughput,
                                       each.values[places.lead_time().place_of("mean")],
                                       each.values[places.totals().place_of("wip")],
                                       {}});
    if (throughput.mean() > comparison.performances[comparison.recommended].throughput_per_hour.mean())
      comparison.recommended = comparison.performances.size() - 1;
  }
  for (std::size_t index = 0; index < found.size(); ++index) {
    comparison.performances[index].difference =
        paired_difference(found[index].first_figure, found[comparison.recommended].first_figure);
  }
  return comparison;
}

}  // namespace simwarp::balancing
