#include "models/line/run.hpp"

#include <cmath>
#include <simwarp/kernel/simulate.hpp>

#include "models/line/floor/section.hpp"
#include "models/line/layout/layout.hpp"
#include "models/line/results/gatherer.hpp"

namespace simwarp::line {
namespace {

Observation observation_for(const Plant& plant, const RunSettings& settings) {
  Observation observation{0, settings.gantt_from, settings.gantt_to, {}};
  if (settings.timeline_bins > 0)
    observation.bin_width = std::ceil((plant.warmup + plant.length) / settings.timeline_bins);
  if (!settings.gantt_stations.empty()) observation.in_gantt.resize(plant.stations.size());
  for (const std::uint32_t station : settings.gantt_stations) observation.in_gantt.at(station) = true;
  return observation;
}

PlantRun run_laid_out(const Layout& layout, const RunSettings& settings, bool needs_placement,
                      const std::function<Results(const Model&)>& engine) {
  const Observation observation = observation_for(layout.plant, settings);
  Model model;
  model.lps = layout.sections;
  model.make = [&](LpId id) {
    return std::make_unique<Section>(layout, observation, static_cast<std::uint32_t>(id));
  };
  model.warmup = layout.plant.warmup;
  model.end = layout.plant.warmup + layout.plant.length;
  model.time_scale = 1 / second;
  if (needs_placement) model.graph = layout.traffic();

  Gatherer gatherer(layout, settings, observation.bin_width, model);
  PlantRun run;
  run.results = engine(model);
  run.figures = std::move(gatherer).figures(run.results.end_time);
  return run;
}

}  // namespace

PlantRun run_plant(const Plant& plant, const RunSettings& settings, const Options& options,
                   const Cluster& cluster) {
  return run_laid_out(Layout(plant, settings.stations_per_lp), settings, cluster.size() > 1,
                      [&](const Model& model) { return simulate(model, options, cluster); });
}

PlantRun run_plant_with(const Plant& plant, const RunSettings& settings,
                        const std::function<Results(const Model&)>& engine) {
  return run_laid_out(Layout(plant, settings.stations_per_lp), settings, true, engine);
}

std::uint32_t count_lps(const Plant& plant, std::uint32_t stations_per_lp) {
  return Layout(plant, stations_per_lp).sections;
}

}  // namespace simwarp::line
