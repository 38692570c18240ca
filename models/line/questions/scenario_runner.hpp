// A plant on an experiment: turns changes to it into scenarios, and keeps the details of one run.
#pragma once

#include <simwarp/experiments.hpp>
#include <simwarp/input.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/line/questions/findings.hpp"
#include "models/line/results/run.hpp"

namespace simwarp::line {

struct Chance {
  bool exists = true;         // in any of the plants that are run
  bool may_add_runs = false;  // as the user has left their number open
};

struct Window {
  Micros warmup = 0;
  Micros length = 0;
  Micros patience = 0;  // as in Plant
};

/// The places of `kept_figures`, for Scenario::kept.
std::vector<std::size_t> places_to_keep(const Plant& plant);

class ScenarioRunner {
 public:
  struct Change {
    Change() = default;
    template <std::invocable<Plant&> Apply>
    Change(Apply function) : apply(std::move(function)) {}

    std::function<void(Plant&)> apply;  // null for the plant as it is
    const Layout* layout = nullptr;     // of the changed plant, if that has been made already
  };

  /// `watching` is for the first run of the scenario that the report describes. It has the plant's layout,
  /// and both must outlive the runner.
  ScenarioRunner(Experiment& experiment, Cluster cluster, RunSettings watching, Chance chance);

  Experiment& experiment() const { return experiment_; }
  const Cluster& cluster() const { return cluster_; }
  const Plant& plant() const { return *plant_; }
  bool is_random() const { return chance_.exists; }

  /// Without a change it is the plant itself, not a copy.
  std::shared_ptr<const Plant> changed(const Change& change) const;

  /// Collective, for a change that is kept to the end. A plant that holds many stations is then changed and
  /// laid out once on each machine, not by every rank for every run.
  Change lasting(Change change) const;

  /// Collective. A plant that runs to its last order takes no warm-up but the one that it states.
  void set_window(const Window& window);

  /// Its figures are those of flatten(), and a deadlock marks it instead of ending the experiment.
  Scenario scenario(std::string name, Change change) const;

  /// The same with a few figures only, for the many runs of a search.
  Scenario scenario(std::string name, Change change, std::vector<std::size_t> figures) const;

  /// The same with `key_figures` only, for a change that leaves the plant's list of figures as it is.
  Scenario scenario_of_key_figures(std::string name, Change change) const;

  /// The same with the figures that `part` has too, in its order. Each must be one of the changed plant's.
  Scenario scenario_of_part(std::string name, Change change, std::shared_ptr<const Plant> part) const;

  /// The scenario that the report describes. It must come first in compare().
  Scenario subject(std::string name, Change change);

  using Doubt = std::function<bool(const std::vector<Estimates>&)>;

  /// Every scenario gets all figures, if only as NaN. `plants` name them, one for each scenario; those left
  /// out have the figures of plant().
  std::vector<Alternative> compare(const std::vector<Scenario>& scenarios,
                                   std::vector<std::shared_ptr<const Plant>> plants = {},
                                   const Doubt& doubt = {}) const;

  /// Where the number of runs is open, it doubles them while there is `doubt`, within a budget of events.
  std::vector<Estimates> run_until_sure(const std::vector<Scenario>& scenarios, const Doubt& doubt) const;

  /// Of the subject's first run, on the first rank: warnings, histogram and timeline.
  const Figures& details() const { return details_; }
  bool has_details() const { return !details_.stations.empty() || details_.station_table.rows() > 0; }
  StationFigures details_of(std::size_t station) const {
    return details_.stations.empty() ? station_in(details_.station_table, station)
                                     : details_.stations[station];
  }

  /// Collective: all get what `work` returns on the first rank, and allocate alike.
  template <class Work>
  auto ask_first_rank(const Work& work) const {
    std::invoke_result_t<Work> answer{};
    {
      const ScratchMemory scratch;
      cluster_.together([&] {
        if (cluster_.rank() == 0) answer = work();
      });
      cluster_.broadcast(answer);
    }
    return std::invoke_result_t<Work>(answer);
  }

  RunSettings plain_settings() const { return {.stations_per_lp = watching_.stations_per_lp}; }

 private:
  Plant copy_with(const Change& change) const;
  std::function<Trial::Table(Measurements&)> upgrade_for(Change change) const;
  Trial trial(const Change& change, RunSettings settings, std::function<void(Figures&)> inspect = {}) const;

  Experiment& experiment_;
  Cluster cluster_;
  std::shared_ptr<const Plant> plant_;
  RunSettings watching_;
  Chance chance_;
  Micros warmup_;
  Figures details_;
};

}  // namespace simwarp::line
