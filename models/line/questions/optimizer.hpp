// What the three optimisers share: a search's choices as runs of the plant, and the confirmation of its
// winner.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/line/questions/scenario_runner.hpp"
#include "models/line/questions/search/sampler.hpp"

namespace simwarp::line {

struct Decision {
  std::vector<ChosenValue> fields;  // one for each number of a choice
  std::function<void(Plant&, const Choice&)> apply;

  /// Of flatten(): the one that the search is about.
  std::size_t figure = 0;
};

/// One run of a choice. Only `figure` is known, unless the search goes by orders.
struct RunOutcome {
  bool has_deadlocked = true;
  double figure = 0;
  double on_time = 0;  // 1 without due dates
  double rate_to_last_order = 0;
  double measured_seconds = 0;
};

/// Higher is better.
using Score = std::function<double(const RunOutcome&)>;

struct Comparison {
  std::string name;
  Choice choice;
  bool on_curve = false;
};

class Optimizer {
 public:
  /// Runs `start` once, to see what a run costs and whether the orders are finished. The budget follows from
  /// its events, so it is the same on any machine.
  Optimizer(ScenarioRunner& runner, Decision decision, Choice start);

  /// Whether the plant is an order book that finishes.
  bool goes_by_orders() const { return goes_by_orders_; }
  const RunOutcome& outcome_of_start() const { return of_start_; }

  Verdict search(double effort, const Score& score, const std::function<void(Sampler&, Verdict&)>& method);

  /// Runs the winner, the runner-up and `others` on the seeds of `simwarp line`, which no search uses.
  Findings confirm(const Verdict& verdict, const std::vector<Comparison>& others);

 private:
  ScenarioRunner::Change change_to(const Choice& choice) const;
  Scenario scenario_of(const Choice& choice) const;
  bool finishes_orders() const;
  /// Fewer than were asked for, if the runs were stopped.
  std::vector<RunOutcome> outcomes_of(const std::vector<Sampler::Request>& requests);
  std::size_t budget_for(double effort) const;
  ScenarioRunner::Doubt doubt_about(const std::vector<Comparison>& compared) const;

  ScenarioRunner& runner_;
  Decision decision_;
  SearchRecord record_;
  Choice start_;
  bool goes_by_orders_;
  RunOutcome of_start_;
  double events_a_run_ = 0;
  // Where a run would be asked for again: by a second search, or because all seeds give the same.
  std::map<Choice, std::map<std::size_t, RunOutcome>> known_;
};

}  // namespace simwarp::line
