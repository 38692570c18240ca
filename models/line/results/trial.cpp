#include "models/line/results/trial.hpp"

#include <algorithm>

#include "models/line/results/estimates.hpp"

namespace simwarp::line {

Trial trial_of(std::shared_ptr<const Plant> plant, const RunSettings& settings,
               std::function<void(Figures&)> inspect) {
  // With fewer stations on a rank, rollbacks cost more than the rank adds.
  constexpr std::size_t stations_for_a_rank = 400;
  auto run = std::make_shared<PreparedRun>(*plant, settings);
  Trial trial = std::move(run->model);
  trial.useful_ranks =
      static_cast<int>(std::max<std::size_t>(1, plant->station_count() / stations_for_a_rank));
  trial.records_only_feed_measure = true;  // but in a watched run, whose records are kept anyway
  auto table = std::make_shared<Trial::Table>();
  if (plant->tabulates_stations) trial.measure_table = [table] { return *table; };
  trial.measure = [plant = std::move(plant), run = std::move(run), table, inspect = std::move(inspect)](
                      const Results& results, Measurements& measurements) {
    Figures figures = run->figures(results);
    if (!figures.deadlock.empty()) throw DeadlockError(figures.deadlock);
    measurements = {flatten(figures), {}};
    *table = figures.station_table;
    if (inspect) inspect(figures);
  };
  return trial;
}

}  // namespace simwarp::line
