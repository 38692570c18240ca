#include <simwarp/experiments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/line/experiments/questions.hpp"
#include "models/line/report/trial.hpp"

namespace simwarp::line {
namespace {

constexpr std::uint32_t pilot_bins = 100;

/// Its measurements are the series of throughput, wip and each stock, end to end.
Trial pilot_trial(const std::shared_ptr<const Plant>& plant, RunSettings settings) {
  settings.timeline_bins = pilot_bins;
  auto timeline = std::make_shared<Timeline>();
  Trial trial = trial_of(plant, settings, [timeline](Figures& figures) { *timeline = figures.timeline; });
  trial.measure = [timeline, measure = std::move(trial.measure)](const Results& results,
                                                                 Measurements& figures) {
    measure(results, figures);
    figures.values.clear();
    std::vector<std::vector<double>> all{timeline->throughput_per_hour, timeline->wip};
    all.insert(all.end(), timeline->on_hand.begin(), timeline->on_hand.end());
    for (std::vector<double>& series : all) {
      series.resize(pilot_bins, std::nan(""));
      figures.values.insert(figures.values.end(), series.begin(), series.end());
    }
  };
  return trial;
}

Truncation latest_cut(const std::vector<Measurements>& pilots) {
  std::vector<double> sums(pilots.front().values.size());
  for (const Measurements& pilot : pilots) {
    std::transform(sums.begin(), sums.end(), pilot.values.begin(), sums.begin(), std::plus());
  }
  Truncation latest;
  for (std::size_t start = 0; start < sums.size(); start += pilot_bins) {
    const Truncation cut = mser(std::span(sums).subspan(start, pilot_bins));
    if (cut.dropped > latest.dropped) latest = cut;
  }
  // A long line delivers nothing at first, and that is steady too.
  if (std::all_of(sums.begin(), sums.begin() + pilot_bins / 2, [](double sum) { return sum == 0; }))
    return {pilot_bins / 2, false};
  return latest;
}

}  // namespace

ChosenWarmup choose_warmup(const ScenarioRunner& runner, const std::string& name,
                           const ScenarioRunner::Change& change) {
  constexpr std::uint64_t pilots = 5;
  constexpr int most_doublings = 3;
  const auto plant = std::make_shared<Plant>(*runner.changed(change));
  const Micros length = plant->length;
  plant->warmup = 0;
  runner.experiment().announce("choosing the warm-up");
  for (int doublings = 0;; ++doublings, plant->length *= 2) {
    const Scenario scenario{
        .name = fmt::format("{}{}warm-up pilot of {}", name, name.empty() ? "" : ", ",
                            format_duration(plant->length)),
        .prepare = [&](std::uint64_t) { return pilot_trial(plant, runner.plain_settings()); },
        .may_deadlock = true};
    std::vector<Experiment::Run> runs;
    for (std::uint64_t pilot = 0; pilot < pilots; ++pilot)
      runs.push_back({&scenario, Experiment::fresh_replications + pilot});
    const std::vector<Measurements> measured = runner.experiment().run(runs);
    // The runs that follow report a stop or a deadlock.
    const auto deadlocked = [](const Measurements& pilot) { return pilot.values.empty(); };
    if (measured.size() < pilots || std::any_of(measured.begin(), measured.end(), deadlocked))
      return {0, false};

    const Truncation cut = latest_cut(measured);
    if (!cut.settled && doublings < most_doublings && 2 * plant->length <= limits::duration) continue;
    const Micros time = std::ceil(plant->length / pilot_bins) * static_cast<double>(cut.dropped);
    return {std::min(time, limits::duration - length), cut.settled};
  }
}

}  // namespace simwarp::line
