// What a command found out about a plant, from which all its reports are made.
#pragma once

#include <simwarp/experiments.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/line/plant/plant.hpp"
#include "models/line/questions/figure_names.hpp"
#include "models/line/results/estimates.hpp"
#include "models/line/results/figures.hpp"

namespace simwarp::line {

/// A value that a search chose, for `weld.buffer_after` or, with no owner, `wip_limit`.
struct ChosenValue {
  std::string field() const { return owner.empty() ? key : owner + '.' + key; }

  std::string owner;
  std::string key;
  std::int64_t value = 0;
};

struct Alternative {
  bool has_run() const { return estimates.replications > 0 || !estimates.deadlock.empty(); }
  PlantEstimates figures() const { return {*plant, estimates.values, estimates.table}; }
  PlantEstimates differences() const {
    return {*plant, estimates.differences, estimates.table_of_differences};
  }

  std::string name;
  Estimates estimates;                 // of flatten(); NaN where it deadlocked or was never run
  std::shared_ptr<const Plant> plant;  // names the figures; those of a search share the file's
  std::vector<ChosenValue> chosen;
  bool on_curve = false;  // of the trade-off
};

struct StationGain {
  std::string station;
  Estimate gain_per_hour;
  Estimate behind_first;      // run by run
  bool is_separated = false;  // from the first
};

struct LeverGain {
  const Estimate& gain_per_hour() const { return difference[KeyFigure::throughput]; }

  std::string name;                    // `weld.setup`
  std::string owner;                   // `weld`, or `the crew welders`
  std::string change;                  // `a 10% shorter setup`
  std::optional<std::size_t> station;  // its position
  KeyEstimates difference;
  Estimate behind_first;
  bool is_separated = false;
};

struct SearchRecord {
  std::size_t runs = 0;
  std::size_t candidates = 0;
  bool separated = true;
  std::vector<std::int64_t> given;   // the plant's own value for each chosen one, if it has them
  std::optional<std::size_t> stock;  // whose level is on the trade-off's axis; otherwise wip is
};

struct Findings {
  const Alternative& subject() const { return alternatives.front(); }
  PlantEstimates figures() const { return subject().figures(); }
  bool has_scenarios() const { return sweep.varies(); }

  std::shared_ptr<const Plant> plant;     // that of the first alternative, which "results" describes
  std::vector<Alternative> alternatives;  // the differences of the others are from the first
  std::vector<std::string> conclusions;   // the answer, in sentences

  Sweep sweep;                       // if it varies anything, the alternatives are its scenarios
  bool compares_files = false;       // the sweep's one axis is then the file
  std::vector<Assignment> assigned;  // by --set
  std::optional<std::vector<StationGain>> ranking;
  std::vector<LeverGain> levers;  // with a ranking, best first
  std::optional<SearchRecord> search;
  bool is_random = true;
  bool goes_by_orders = false;  // as Yardstick says
};

}  // namespace simwarp::line
