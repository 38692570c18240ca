#include "models/line/results/run.hpp"

#include <cmath>
#include <optional>
#include <simwarp/simwarp.hpp>

#include "models/line/floor/section.hpp"
#include "models/line/input/all_stations.hpp"
#include "models/line/layout/layout.hpp"
#include "models/line/results/gatherer.hpp"

namespace simwarp::line {
namespace {

Observation observation_for(const Plant& plant, const RunSettings& settings) {
  Observation observation{0, settings.gantt_from, settings.gantt_to, {}, settings.on_operation != nullptr};
  if (settings.timeline_bins > 0)
    observation.bin_width = std::ceil((plant.warmup + plant.length) / settings.timeline_bins);
  if (!settings.gantt_stations.empty()) observation.in_gantt.resize(plant.station_count());
  for (const std::uint32_t station : settings.gantt_stations) observation.in_gantt.at(station) = true;
  return observation;
}

class LoadedStations final : public StationSource {
 public:
  explicit LoadedStations(const Layout& layout) : layout_(layout), all_(layout.plant) {}

  const Station& at(std::uint32_t station) const override { return all_[station]; }
  std::uint32_t starting_before(std::uint32_t station) const override {
    return layout_.starting_before(station) +
           (layout_.flow.carries_products(station) ? all_.starting_parts_before(station) : 0);
  }

 private:
  const Layout& layout_;
  AllStations all_;
};

}  // namespace

struct PreparedRun::State {
  State(const Plant& plant, RunSettings wanted, Model& model)
      : settings(std::move(wanted)),
        layout(settings.layout != nullptr ? *settings.layout
                                          : own_layout.emplace(plant, settings.stations_per_lp)),
        stations(layout),
        observation(observation_for(plant, settings)),
        gatherer(layout, settings, observation.bin_width, model) {}

  const RunSettings settings;
  std::optional<Layout> own_layout;
  const Layout& layout;
  const LoadedStations stations;
  const Observation observation;
  Gatherer gatherer;
};

PreparedRun::PreparedRun(const Plant& plant, const RunSettings& settings)
    : state_(std::make_unique<State>(plant, settings, model)) {
  model.lps = state_->layout.sections;
  model.make = [state = state_.get()](LpId id) {
    return std::make_unique<Section>(state->layout, state->stations, state->observation,
                                     static_cast<std::uint32_t>(id));
  };
  model.warmup = plant.warmup;
  model.end = plant.runs_to_last_order() ? limits::duration : plant.warmup + plant.length;
  model.time_scale = 1 / second;
  if (model.lps == 1) return;
  model.neighbourhood = [&layout = state_->layout](LpId id) {
    return layout.traffic.of(static_cast<std::uint32_t>(id));
  };
}

PreparedRun::~PreparedRun() = default;

Figures PreparedRun::figures(const Results& results) {
  return std::move(state_->gatherer).figures(results.end_time, results.ending == Ending::interrupted);
}

std::size_t bytes_of_model(const Plant& plant) {
  constexpr std::int64_t for_a_station = 650;
  constexpr std::int64_t for_a_machine = 220;
  constexpr std::int64_t for_a_part = sizeof(Part);
  const auto of_contents = [](const auto& some) {
    return some.machines * for_a_machine + some.start_with * for_a_part;
  };
  std::int64_t bytes = static_cast<std::int64_t>(plant.station_count()) * for_a_station;
  for (const Station& station : plant.stations) bytes += of_contents(station);
  for (const Fold& fold : plant.folds.all()) bytes += of_contents(fold);
  return static_cast<std::size_t>(bytes);
}

PlantRun run_plant(const Plant& plant, const RunSettings& settings, const Options& options,
                   const Cluster& cluster) {
  PreparedRun run(plant, settings);
  Results results = simulate(run.model, options, cluster);
  return {run.figures(results), std::move(results)};
}

}  // namespace simwarp::line
