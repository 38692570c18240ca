#include <simwarp/experiments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/line/experiments/questions.hpp"
#include "models/line/layout/layout.hpp"
#include "models/line/report/trial.hpp"

namespace simwarp::line {
namespace {

/// After which two calendars repeat together; 0 stands for none. If they hardly ever do, it is the longer.
Micros common_period(Micros a, Micros b) {
  constexpr double most_repeats = 31;
  if (a == 0 || b == 0) return a + b;
  const auto divisor =
      static_cast<Micros>(std::gcd(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b)));
  const Micros multiple = a / divisor * b;
  return multiple <= std::min(most_repeats * std::max(a, b), limits::duration) ? multiple : std::max(a, b);
}

Micros period_of_shifts(const Plant& plant) { return plant.shifts.empty() ? 0 : Layout(plant, 0).period; }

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

/// MSER would take the empty plant that follows for its steady state, and cut off all the work.
bool orders_run_out(const Plant& plant, const std::vector<Measurements>& pilots, std::uint32_t pilot_bins) {
  const auto ends_empty = [&](const Measurements& pilot) {
    const auto wip = std::span(pilot.values).subspan(pilot_bins, pilot_bins);
    return std::ranges::all_of(wip.last((pilot_bins + 9) / 10),
                               [](double products) { return products == 0; });
  };
  return rows_of(plant, Topic::orders) > 0 && std::ranges::all_of(pilots, ends_empty);
}

ChosenWarmup warmup_of(const ScenarioRunner& runner, const Variant& variant) {
  constexpr std::uint64_t pilots = 5;
  constexpr int most_doublings = 3;
  const auto plant = std::make_shared<Plant>(*runner.changed(variant.change));
  const Micros length = plant->length;
  const Micros period = period_of_shifts(*plant);
  plant->warmup = 0;
  for (int doublings = 0;; ++doublings) {
    const PilotWindow window = pilot_window(length, period, doublings);
    plant->length = window.length;
    const Scenario scenario{
        .name = fmt::format("{}{}warm-up pilot of {}{}", variant.name, variant.name.empty() ? "" : ", ",
                            format_duration(plant->length), period > 0 ? " by period" : ""),
        .prepare = [&](std::uint64_t) { return pilot_trial(plant, runner.plain_settings(), window.bins); },
        .may_deadlock = true};
    std::vector<Experiment::Run> runs;
    for (std::uint64_t pilot = 0; pilot < pilots; ++pilot)
      runs.push_back({&scenario, Experiment::fresh_replications + pilot});
    const std::vector<Measurements> measured = runner.experiment().run(runs);
    // The runs that follow report a stop or a deadlock.
    const auto deadlocked = [](const Measurements& pilot) { return pilot.values.empty(); };
    if (measured.size() < pilots || std::any_of(measured.begin(), measured.end(), deadlocked))
      return {0, false, period};
    if (orders_run_out(*plant, measured, window.bins)) return {0, false, period, true};

    const Truncation cut = latest_cut(measured, window.bins);
    if (!cut.settled && doublings < most_doublings && 2 * plant->length <= limits::duration) continue;
    return {std::ceil(plant->length / window.bins) * static_cast<double>(cut.dropped), cut.settled, period};
  }
}

}  // namespace

ChosenWarmup choose_warmup(const ScenarioRunner& runner, const std::vector<Variant>& variants,
                           Pilots pilots) {
  runner.experiment().announce("choosing the warm-up");
  ChosenWarmup chosen;
  for (const Variant& variant : variants) {
    const bool is_piloted =
        pilots == Pilots::of_all || &variant == &variants.front() || &variant == &variants.back();
    ChosenWarmup own;
    if (is_piloted) {
      own = warmup_of(runner, variant);
    } else if (!runner.plant().shifts.empty()) {
      own.period = period_of_shifts(*runner.changed(variant.change));
    }
    chosen = {std::max(chosen.time, own.time), chosen.settled && own.settled,
              common_period(chosen.period, own.period), chosen.orders_run_out || own.orders_run_out};
  }
  runner.experiment().announce("");
  if (chosen.orders_run_out) chosen.time = 0;
  const Micros step = std::max(chosen.period, 1.0);
  const Micros room = limits::duration - runner.plant().length;
  chosen.time = step * std::min(std::ceil(chosen.time / step), std::floor(room / step));
  return chosen;
}

}  // namespace simwarp::line
