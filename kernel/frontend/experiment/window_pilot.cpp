#include <simwarp/detail/kernel/frontend/experiment/window_pilot.hpp>

#include <simwarp/detail/kernel/frontend/experiment/warmup.hpp>

#include <algorithm>
#include <map>

namespace simwarp::detail {
namespace {

constexpr std::size_t pilot_windows = 40;
constexpr std::size_t pilots_a_window = 3;

Trial window_of(Trial trial, std::size_t window) {
  const Time width = trial.model.end / pilot_windows;
  trial.model.warmup = width * static_cast<double>(window);
  trial.model.end = trial.model.warmup + width;
  trial.measure = nullptr;
  return trial;
}

}  // namespace

ChosenWarmup pilot_by_windows(Experiment& experiment, const std::string& name,
                              const std::function<Trial()>& prepare) {
  const Model model = prepare().model;
  if (model.end == forever) throw InputError("--warmup auto needs an end time; give --end");

  std::vector<Scenario> windows(pilot_windows);
  std::vector<Experiment::Run> runs;
  for (std::size_t window = 0; window < pilot_windows; ++window) {
    windows[window] = {
        .name = name + (name.empty() ? "" : ", ") + "warm-up window " + std::to_string(window + 1),
        .prepare = [&prepare, window](std::uint64_t) { return window_of(prepare(), window); }};
    for (std::size_t pilot = 0; pilot < pilots_a_window; ++pilot) {
      runs.push_back({&windows[window], Experiment::fresh_replications + pilot});
    }
  }
  experiment.announce("choosing the warm-up");
  const std::vector<Measurements> measured = experiment.run(runs);
  if (measured.size() < runs.size()) return {0, false};

  std::map<std::string, std::vector<Estimate>> means;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const auto& [values, names] = measured[run];
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (names[place].subject.empty() || names[place].figure != "mean") continue;
      means.try_emplace(names[place].subject, pilot_windows)
          .first->second[run / pilots_a_window]
          .add(values[place]);
    }
  }
  if (means.empty())
    throw InputError("--warmup auto needs a statistic with a mean, such as a Tally or a Level");

  // Among many statistics some always look unsettled by chance, so the upper quartile decides.
  std::vector<Truncation> cuts;
  for (const auto& [subject, by_window] : means) {
    std::vector<double> series(pilot_windows);
    std::transform(by_window.begin(), by_window.end(), series.begin(), std::mem_fn(&Estimate::mean));
    cuts.push_back(mser(series));
  }
  std::sort(cuts.begin(), cuts.end(),
            [](const Truncation& a, const Truncation& b) { return a.dropped < b.dropped; });
  const Truncation cut = cuts[cuts.size() * 3 / 4];
  return {model.end / pilot_windows * static_cast<double>(cut.dropped) * model.time_scale, cut.settled};
}

}  // namespace simwarp::detail
