#include "models/line/experiments/scenario_runner.hpp"

#include "models/line/layout/layout.hpp"
#include "models/line/report/estimates.hpp"
#include "models/line/report/trial.hpp"

namespace simwarp::line {

ScenarioRunner::ScenarioRunner(Experiment& experiment, RunSettings watching)
    : experiment_(experiment),
      plant_(std::shared_ptr<void>(), &watching.layout->plant),
      watching_(std::move(watching)) {}

void ScenarioRunner::set_warmup(Micros warmup) {
  plant_ = changed([&](Plant& plant) { plant.warmup = warmup; });
  watching_.layout = nullptr;
}

std::shared_ptr<const Spool<StationFigures>> ScenarioRunner::spool_stations() {
  return watching_.station_spool = std::make_shared<Spool<StationFigures>>();
}

Trial ScenarioRunner::trial(const Change& change, RunSettings settings,
                            std::function<void(Figures&)> inspect) const {
  settings.layout = change ? nullptr : watching_.layout;
  return trial_of(changed(change), settings, std::move(inspect));
}

std::shared_ptr<const Plant> ScenarioRunner::changed(const Change& change) const {
  if (!change) return plant_;
  auto plant = std::make_shared<Plant>(*plant_);
  change(*plant);
  return plant;
}

Scenario ScenarioRunner::scenario(std::string name, Change change) const {
  auto prepare = [this, change = std::move(change)](std::uint64_t) {
    return trial(change, plain_settings());
  };
  return {.name = std::move(name), .prepare = std::move(prepare), .may_deadlock = true};
}

Scenario ScenarioRunner::scenario(std::string name, Change change, std::size_t figure) const {
  Scenario narrowed = scenario(std::move(name), std::move(change));
  narrowed.prepare = [figure, prepare = std::move(narrowed.prepare)](std::uint64_t replication) {
    Trial whole = prepare(replication);
    whole.measure = [figure, measure = std::move(whole.measure)](const Results& results,
                                                                 Measurements& figures) {
      measure(results, figures);
      figures = {{figures.values.at(figure)}, {}};
    };
    return whole;
  };
  return narrowed;
}

Scenario ScenarioRunner::subject(std::string name, Change change) {
  auto prepare = [this, change = std::move(change)](std::uint64_t replication) {
    if (replication > 0) return trial(change, plain_settings());
    return trial(change, watching_, [this](Figures& figures) { details_ = std::move(figures); });
  };
  return {.name = std::move(name),
          .prepare = std::move(prepare),
          .watched = watching_.on_product || watching_.timeline_bins > 0 || watching_.station_spool};
}

std::vector<Alternative> ScenarioRunner::compare(const std::vector<Scenario>& scenarios) const {
  std::vector<Estimates> found = experiment_.compare(scenarios);
  const std::size_t figures = FigurePlaces(*plant_, !watching_.station_spool).size();
  std::vector<Alternative> alternatives;
  for (std::size_t place = 0; place < found.size(); ++place) {
    found[place].values.resize(figures);
    if (place > 0) found[place].differences.resize(figures);
    alternatives.push_back({scenarios[place].name, std::move(found[place])});
  }
  return alternatives;
}

}  // namespace simwarp::line
