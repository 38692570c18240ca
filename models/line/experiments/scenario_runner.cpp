#include "models/line/experiments/scenario_runner.hpp"

#include "models/line/layout/layout.hpp"
#include "models/line/report/estimates.hpp"
#include "models/line/report/trial.hpp"

namespace simwarp::line {
namespace {

struct LaidOutPlant {
  LaidOutPlant(Plant described, std::uint32_t stations_per_lp)
      : plant(std::move(described)), layout(plant, stations_per_lp) {}

  Plant plant;
  Layout layout;
};

Plant copy_with(Plant plant, const ScenarioRunner::Change& change) {
  change.apply(plant);
  return plant;
}

Scenario narrowed_to(std::vector<std::size_t> places, Scenario scenario) {
  scenario.counterparts = places;
  scenario.upgrade = nullptr;
  scenario.prepare = [places = std::move(places),
                      prepare = std::move(scenario.prepare)](std::uint64_t replication) {
    Trial whole = prepare(replication);
    whole.measure_table = nullptr;
    whole.measure = [places, measure = std::move(whole.measure)](const Results& results,
                                                                 Measurements& figures) {
      measure(results, figures);
      std::vector<double> kept;
      kept.reserve(places.size());
      for (const std::size_t place : places) kept.push_back(figures.values.at(place));
      figures = {std::move(kept), {}};
    };
    return whole;
  };
  return scenario;
}

}  // namespace

ScenarioRunner::ScenarioRunner(Experiment& experiment, Cluster cluster, RunSettings watching)
    : experiment_(experiment),
      cluster_(std::move(cluster)),
      plant_(std::shared_ptr<void>(), &watching.layout->plant),
      watching_(std::move(watching)) {}

void ScenarioRunner::set_warmup(Micros warmup) {
  const Change change = lasting([&](Plant& plant) { plant.warmup = warmup; });
  plant_ = changed(change);
  watching_.layout = change.layout;
}

ScenarioRunner::Change ScenarioRunner::lasting(Change change) const {
  constexpr std::size_t most_copied = 10'000;  // a few megabytes
  if (!change.apply || plant_->stations.size() <= most_copied) return change;
  const auto lay_out = [&] { return LaidOutPlant(copy_with(*plant_, change), watching_.stations_per_lp); };
  change.layout = &cluster_.load_shared(lay_out).layout;
  return change;
}

std::function<Trial::Table(Measurements&)> ScenarioRunner::upgrade_for(Change change) const {
  if (!plant_->tabulates_stations) return nullptr;
  return [this, change = std::move(change)](Measurements& figures) {
    return tabulate_stations(*changed(change), figures.values);
  };
}

Trial ScenarioRunner::trial(const Change& change, RunSettings settings,
                            std::function<void(Figures&)> inspect) const {
  settings.layout = change.apply ? change.layout : watching_.layout;
  return trial_of(changed(change), settings, std::move(inspect));
}

std::shared_ptr<const Plant> ScenarioRunner::changed(const Change& change) const {
  if (!change.apply) return plant_;
  if (change.layout != nullptr) return {std::shared_ptr<void>(), &change.layout->plant};
  return std::make_shared<const Plant>(copy_with(*plant_, change));
}

Scenario ScenarioRunner::scenario(std::string name, Change change) const {
  auto prepare = [this, change](std::uint64_t) { return trial(change, plain_settings()); };
  return {.name = std::move(name),
          .prepare = std::move(prepare),
          .may_deadlock = true,
          .upgrade = upgrade_for(std::move(change))};
}

Scenario ScenarioRunner::scenario(std::string name, Change change, std::size_t figure) const {
  return narrowed_to({figure}, scenario(std::move(name), std::move(change)));
}

Scenario ScenarioRunner::scenario_of_key_figures(std::string name, Change change) const {
  const FigurePlaces all(*plant_);
  std::vector<std::size_t> places;
  places.reserve(key_figures.size());
  for (const KeyFigure figure : key_figures) places.push_back(place_of(figure, all));
  return narrowed_to(std::move(places), scenario(std::move(name), std::move(change)));
}

Scenario ScenarioRunner::subject(std::string name, Change change) {
  auto prepare = [this, change](std::uint64_t replication) {
    if (replication > 0) return trial(change, plain_settings());
    return trial(change, watching_, [this](Figures& figures) { details_ = std::move(figures); });
  };
  return {.name = std::move(name),
          .prepare = std::move(prepare),
          .watched = watching_.on_product || watching_.timeline_bins > 0,
          .upgrade = upgrade_for(std::move(change))};
}

std::vector<Alternative> ScenarioRunner::compare(const std::vector<Scenario>& scenarios,
                                                 std::vector<std::shared_ptr<const Plant>> plants) const {
  std::vector<Estimates> found = experiment_.compare(scenarios);
  plants.resize(scenarios.size(), plant_);
  std::vector<Alternative> alternatives;
  for (std::size_t place = 0; place < found.size(); ++place) {
    const std::size_t figures = FigurePlaces(*plants[place]).size();
    found[place].values.resize(figures);
    if (place > 0) found[place].differences.resize(figures);
    alternatives.push_back({scenarios[place].name, std::move(found[place]), std::move(plants[place])});
  }
  return alternatives;
}

}  // namespace simwarp::line
