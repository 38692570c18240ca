#include "models/line/questions/warmup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/line/results/trial.hpp"

namespace simwarp::line {
namespace {

struct PilotWindow {
  Micros length;
  std::uint32_t bins;
};

// A bin holds whole periods, or MSER would take the daily swing for noise and cut wherever the night ends.
PilotWindow pilot_window(Micros length, Micros period, int doublings) {
  constexpr double most_bins = 100;
  constexpr double fewest_periods = 10;
  if (period == 0) return {std::ldexp(length, doublings), static_cast<std::uint32_t>(most_bins)};
  const double periods = std::ldexp(std::max(fewest_periods, std::ceil(length / period)), doublings);
  const Micros width = period * std::ceil(periods / most_bins);
  const double bins = std::min(std::ceil(periods * period / width), std::floor(limits::duration / width));
  return {bins * width, static_cast<std::uint32_t>(bins)};
}

/// Its measurements are the series of throughput, wip and each stock, end to end.
Trial pilot_trial(const std::shared_ptr<const Plant>& plant, RunSettings settings, std::uint32_t pilot_bins) {
  settings.timeline_bins = pilot_bins;
  auto timeline = std::make_shared<Timeline>();
  Trial trial = trial_of(plant, settings, [timeline](Figures& figures) { *timeline = figures.timeline; });
  trial.measure_table = nullptr;
  trial.measure = [timeline, pilot_bins, measure = std::move(trial.measure)](const Results& results,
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

Truncation latest_cut(const std::vector<Measurements>& pilots, std::uint32_t pilot_bins) {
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

/// MSER would take the idle plant that follows for its steady state, and cut off all the work.
bool runs_out(const Plant& plant, const std::vector<Measurements>& pilots, std::uint32_t pilot_bins) {
  const auto is_zero = [](double value) { return value == 0; };
  const auto ends_at_zero = [&](std::span<const double> series) {
    return std::ranges::all_of(series.last((pilot_bins + 9) / 10), is_zero);
  };
  const auto ends_empty = [&](const Measurements& pilot) {
    return ends_at_zero(std::span(pilot.values).subspan(pilot_bins, pilot_bins));
  };
  const auto stops_delivering = [&](const Measurements& pilot) {
    const auto throughput = std::span(pilot.values).first(pilot_bins);
    return ends_at_zero(throughput) && !std::ranges::all_of(throughput, is_zero);
  };
  if (plant.has_orders()) return std::ranges::all_of(pilots, ends_empty);
  const bool has_an_end =
      std::ranges::any_of(plant.sources, [](const Source& source) { return source.at != nullptr; }) ||
      std::ranges::any_of(plant.stocks,
                          [](const Stock& stock) { return !stock.order_up_to && stock.quantity == 0; });
  return has_an_end && std::ranges::all_of(pilots, stops_delivering);
}

}  // namespace

FoundWarmup find_warmup(const ScenarioRunner& runner, const Variant& variant, const Pilots& pilots) {
  const auto plant = std::make_shared<Plant>(*runner.changed(variant.change));
  const Micros period = pilots.period;
  Micros piloted = 0;
  plant->warmup = 0;
  for (int doublings = 0;; ++doublings) {
    const PilotWindow window = pilot_window(pilots.length, period, doublings);
    plant->length = window.length;
    piloted += window.length;
    const Scenario scenario{
        .name = fmt::format("{}{}warm-up pilot of {}{}", variant.name, variant.name.empty() ? "" : ", ",
                            format_duration(plant->length), period > 0 ? " by period" : ""),
        .prepare = [&](std::uint64_t) { return pilot_trial(plant, runner.plain_settings(), window.bins); },
        .may_deadlock = true};
    std::vector<Experiment::Run> runs;
    for (std::uint64_t pilot = 0; pilot < pilots.count; ++pilot)
      runs.push_back({&scenario, Experiment::fresh_replications + pilot});
    const std::vector<Measurements> measured = runner.experiment().run(runs);
    // The runs that follow report a stop or a deadlock.
    const auto deadlocked = [](const Measurements& pilot) { return pilot.values.empty(); };
    if (measured.size() < pilots.count || std::any_of(measured.begin(), measured.end(), deadlocked))
      return {};
    if (runs_out(*plant, measured, window.bins)) return {.runs_out = true};

    const Truncation cut = latest_cut(measured, window.bins);
    if (!cut.settled && doublings < pilots.most_doublings && 2 * plant->length <= limits::duration) continue;
    return {std::ceil(plant->length / window.bins) * static_cast<double>(cut.dropped), cut.settled, false,
            piloted};
  }
}

}  // namespace simwarp::line
