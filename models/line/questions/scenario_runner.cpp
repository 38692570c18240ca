#include "models/line/questions/scenario_runner.hpp"

#include <algorithm>

#include "models/line/layout/layout.hpp"
#include "models/line/questions/yardstick.hpp"
#include "models/line/results/estimates.hpp"
#include "models/line/results/trial.hpp"

namespace simwarp::line {
namespace {

struct LaidOutPlant {
  LaidOutPlant(Plant described, std::uint32_t stations_per_lp)
      : plant(std::move(described)), layout(plant, stations_per_lp) {}

  Plant plant;
  Layout layout;
};

Trial narrowed_to(std::vector<std::size_t> places, Trial whole) {
  whole.measure_table = nullptr;
  whole.measure = [places = std::move(places), measure = std::move(whole.measure)](const Results& results,
                                                                                   Measurements& figures) {
    measure(results, figures);
    std::vector<double> kept;
    kept.reserve(places.size());
    for (const std::size_t place : places) kept.push_back(figures.values.at(place));
    figures = {std::move(kept), {}};
  };
  return whole;
}

Scenario narrowed_to(std::vector<std::size_t> places, Scenario scenario) {
  scenario.counterparts = places;
  scenario.upgrade = nullptr;
  scenario.prepare = [places = std::move(places), prepare = std::move(scenario.prepare)](
                         std::uint64_t replication) { return narrowed_to(places, prepare(replication)); };
  return scenario;
}

}  // namespace

std::vector<std::size_t> places_to_keep(const Plant& plant) {
  const FigurePlaces all(plant);
  std::vector<std::size_t> places(kept_figures.size());
  std::ranges::transform(kept_figures, places.begin(),
                         [&](KeyFigure figure) { return place_of(figure, all); });
  return places;
}

ScenarioRunner::ScenarioRunner(Experiment& experiment, Cluster cluster, RunSettings watching, Chance chance)
    : experiment_(experiment),
      cluster_(std::move(cluster)),
      plant_(std::shared_ptr<void>(), &watching.layout->plant),
      watching_(std::move(watching)),
      chance_(chance),
      warmup_(plant_->warmup) {}

Plant ScenarioRunner::copy_with(const Change& change) const {
  Plant plant = *plant_;
  change.apply(plant);
  plant.warmup = plant.runs_to_last_order() && !plant.states_warmup ? 0 : warmup_;
  return plant;
}

void ScenarioRunner::set_window(const Window& window) {
  if (window.warmup == warmup_ && window.length == plant_->length && window.patience == 0) return;
  warmup_ = window.warmup;
  const Change change = lasting([&](Plant& plant) {
    plant.length = window.length;
    plant.patience = window.patience;
  });
  plant_ = changed(change);
  watching_.layout = change.layout;
}

ScenarioRunner::Change ScenarioRunner::lasting(Change change) const {
  constexpr std::size_t most_copied = 10'000;  // a few megabytes
  if (!change.apply || plant_->stations.size() <= most_copied) return change;
  const auto lay_out = [&] { return LaidOutPlant(copy_with(change), watching_.stations_per_lp); };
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
  return std::make_shared<const Plant>(copy_with(change));
}

Scenario ScenarioRunner::scenario(std::string name, Change change) const {
  auto prepare = [this, change](std::uint64_t) { return trial(change, plain_settings()); };
  return {.name = std::move(name),
          .prepare = std::move(prepare),
          .may_deadlock = true,
          .upgrade = upgrade_for(std::move(change))};
}

Scenario ScenarioRunner::scenario(std::string name, Change change, std::vector<std::size_t> figures) const {
  return narrowed_to(std::move(figures), scenario(std::move(name), std::move(change)));
}

Scenario ScenarioRunner::scenario_of_key_figures(std::string name, Change change) const {
  const FigurePlaces all(*plant_);
  std::vector<std::size_t> places;
  places.reserve(key_figures.size());
  for (const KeyFigure figure : key_figures) places.push_back(place_of(figure, all));
  Scenario narrowed = scenario(std::move(name), std::move(change), std::move(places));
  for (const KeyFigure figure : kept_figures) narrowed.kept.push_back(static_cast<std::size_t>(figure));
  return narrowed;
}

Scenario ScenarioRunner::scenario_of_part(std::string name, Change change,
                                          std::shared_ptr<const Plant> part) const {
  auto prepare = [this, change = std::move(change), part = std::move(part)](std::uint64_t) {
    const std::shared_ptr<const Plant> plant = changed(change);
    RunSettings settings = plain_settings();
    settings.layout = change.layout;
    Trial whole = trial_of(plant, settings, {});
    std::vector<std::size_t> places = FigurePairing(*plant).counterparts_of(*part);
    return places.empty() ? whole : narrowed_to(std::move(places), std::move(whole));
  };
  return {.name = std::move(name), .prepare = std::move(prepare), .may_deadlock = true};
}

Scenario ScenarioRunner::subject(std::string name, Change change) {
  auto prepare = [this, change](std::uint64_t replication) {
    if (replication > 0) return trial(change, plain_settings());
    return trial(change, watching_, [this](Figures& figures) { details_ = std::move(figures); });
  };
  return {.name = std::move(name),
          .prepare = std::move(prepare),
          .watched = watching_.on_product || watching_.on_operation || watching_.timeline_bins > 0,
          .upgrade = upgrade_for(std::move(change))};
}

// The budget is in events, so the answer is the same on any machine.
std::vector<Estimates> ScenarioRunner::run_until_sure(const std::vector<Scenario>& scenarios,
                                                      const Doubt& doubt) const {
  constexpr std::uint64_t most_replications = 1000;
  constexpr std::uint64_t most_events = 20'000'000;
  constexpr std::uint64_t events_to_set_up = 2000;
  if (!doubt || !chance_.may_add_runs) return experiment_.compare(scenarios);
  const std::uint64_t before = experiment_.ledger().events_committed;
  return experiment_.compare(scenarios, [&](const std::vector<Estimates>& found, std::uint64_t done) {
    const std::uint64_t spent =
        experiment_.ledger().events_committed - before + events_to_set_up * done * scenarios.size();
    return 2 * done <= most_replications && 2 * spent <= most_events && doubt(found) ? 2 * done : done;
  });
}

std::vector<Alternative> ScenarioRunner::compare(const std::vector<Scenario>& scenarios,
                                                 std::vector<std::shared_ptr<const Plant>> plants,
                                                 const Doubt& doubt) const {
  std::vector<Estimates> found = run_until_sure(scenarios, doubt);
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
