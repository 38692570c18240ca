// One run of an experiment: the model to simulate, and the numbers to keep from it.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/figure_table.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <compare>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp {

struct FigureName {
  std::string subject;  // a statistic, say; empty for a figure of the whole model
  std::string figure;

  auto operator<=>(const FigureName&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& subject& figure;
  }
};

/// The numbers of one run. NaN stands for one that the run could not measure.
struct Measurements {
  void add(std::string figure, double value) { add({}, std::move(figure), value); }
  void add(std::string subject, std::string figure, double value) {
    names.push_back({std::move(subject), std::move(figure)});
    values.push_back(value);
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& values& names;
  }

  std::vector<double> values;

  /// A large model that writes its own report may fill `values` alone. They are then matched by position.
  std::vector<FigureName> names;
};

/// Inside an LP: adds `value` to the run's figure of that name, once the step is committed.
void report(std::string_view figure, double value);

struct Trial {
  using Table = detail::FigureTable;

  Trial() = default;
  Trial(Model simulated) : model(std::move(simulated)) {}  // implicit, as most trials are only a model

  Model model;

  /// Optional. It runs after the simulation on the rank that took the records, and may add to or change the
  /// figures, which by then hold what report() gave and the statistics.
  std::function<void(const Results&, Measurements&)> measure;

  /// The most ranks on which Time Warp still pays, for Mode::automatic. 0 judges by the count of LPs.
  int useful_ranks = 0;

  /// Optional, for figures that are too many to hold. It runs after `measure`, on the same rank.
  std::function<Table()> measure_table;

  /// A promise that the model's on_record functions only gather for `measure`. Both then run on the rank that
  /// makes the run, and a journal keeps no records. Without it they run on the first rank, run after run.
  bool records_only_feed_measure = false;
};

}  // namespace simwarp
