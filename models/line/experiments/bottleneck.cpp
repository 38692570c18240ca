#include <simwarp/experiments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/line/experiments/questions.hpp"
#include "models/line/input/text.hpp"
#include "models/line/report/estimates.hpp"

namespace simwarp::line {
namespace {

void shorten_cycle(Station& station) {
  constexpr double shorter = 0.9;
  if (station.cycle) station.cycle = station.cycle.scaled(shorter);
  for (ProductCycle& own : station.details.edit().product_cycles) own.cycle = own.cycle.scaled(shorter);
}

std::vector<std::size_t> stations_to_try(const ScenarioRunner& runner, std::size_t most) {
  std::vector<std::size_t> stations(runner.plant().stations.size());
  std::iota(stations.begin(), stations.end(), 0);
  if (stations.size() <= most) return stations;

  Scenario pilot = runner.scenario("screening", {});
  pilot.may_deadlock = false;
  runner.experiment().announce("screening the stations", most * runner.experiment().plan().replications);
  std::vector<Estimate> means(FigurePlaces(runner.plant()).size());
  for (const Measurements& run : runner.experiment().run(
           {{&pilot, Experiment::fresh_replications}, {&pilot, Experiment::fresh_replications + 1}})) {
    for (std::size_t place = 0; place < means.size(); ++place) means[place].add(run.values[place]);
  }
  runner.experiment().announce("");
  return least_waiting(runner.plant(), PlantEstimates(runner.plant(), means), most);
}

std::vector<std::string> ranking_conclusions(const Plant& plant, const std::vector<StationGain>& ranking) {
  if (ranking.empty()) return {};
  const StationGain& first = ranking.front();
  const std::string& name = plant.stations[first.station].name;
  const Estimate& gain = first.gain_per_hour;
  if (gain.mean() <= 0 || (gain.count() > 1 && !gain.differs_from_zero())) {
    return {
        "No station shows a gain from a 10% shorter cycle. Several may limit the line together, or its "
        "sources, crews or stocks do, or the runs are too few to tell."};
  }
  std::vector<std::string> sentences{
      fmt::format("The bottleneck is {}: a 10% shorter cycle there gains {} an hour.", name, to_text(gain))};
  std::vector<std::string_view> rivals;
  for (const StationGain& other : std::span(ranking).subspan(1)) {
    const Estimate& behind = other.behind_first;
    if (behind.mean() == 0 || (behind.count() > 1 && !behind.differs_from_zero()))
      rivals.push_back(plant.stations[other.station].name);
  }
  if (!rivals.empty())
    sentences.push_back(fmt::format("The runs cannot separate it from {}.", list_of(rivals, 5)));
  return sentences;
}

}  // namespace

Findings rank_bottlenecks(ScenarioRunner& runner, std::size_t most_stations) {
  const Plant& plant = runner.plant();
  const std::vector<std::size_t> stations = stations_to_try(runner, most_stations);
  std::vector<Scenario> scenarios{runner.subject("", {})};
  for (const std::size_t station : stations) {
    scenarios.push_back(runner.scenario(
        plant.stations[station].name + " 10% faster",
        [station](Plant& faster) { shorten_cycle(faster.stations[station]); }, 0));
  }
  std::vector<Estimates> found = runner.experiment().compare(scenarios);

  std::vector<std::size_t> order;
  std::vector<std::string_view> deadlocked;
  for (std::size_t tried = 1; tried < found.size(); ++tried) {
    if (found[tried].replications > 0) order.push_back(tried);
    if (!found[tried].deadlock.empty()) deadlocked.push_back(plant.stations[stations[tried - 1]].name);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return found[a].differences[0].mean() > found[b].differences[0].mean();
  });
  std::vector<StationGain> ranking;
  ranking.reserve(order.size());
  for (const std::size_t tried : order) {
    ranking.push_back({stations[tried - 1], found[tried].differences[0],
                       paired_difference(found[order[0]].first_figure, found[tried].first_figure)});
  }

  found[0].values.resize(FigurePlaces(plant).size());
  Findings findings{runner.changed({}), {{"", std::move(found[0])}}, ranking_conclusions(plant, ranking)};
  findings.ranking = std::move(ranking);
  if (!deadlocked.empty()) {
    findings.conclusions.push_back(
        fmt::format("The plant deadlocks with a shorter cycle at {}.", list_of(deadlocked, 5)));
  }
  if (stations.size() < plant.stations.size()) {
    findings.conclusions.push_back(fmt::format(
        "Of {} stations, the {} that are least starved and blocked were tried; --candidates changes that.",
        plant.stations.size(), stations.size()));
  }
  return findings;
}

}  // namespace simwarp::line
