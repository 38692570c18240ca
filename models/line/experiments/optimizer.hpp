// What the three optimisers share: a search's choices as runs of the plant, and the confirmation of its
// winner.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/line/experiments/scenario_runner.hpp"
#include "models/line/experiments/search/sampler.hpp"

namespace simwarp::line {

struct Decision {
  std::vector<ChosenValue> fields;  // one for each number of a choice
  std::function<void(Plant&, const Choice&)> apply;

  /// The score is this figure of flatten(), or with `minimise` its negative.
  std::size_t figure = 0;
  bool minimise = false;
};

struct Comparison {
  std::string name;
  Choice choice;
  bool on_curve = false;
};

class Optimizer {
 public:
  Optimizer(ScenarioRunner& runner, Decision decision);

  /// The budget follows from the events of one run of `start`, so it is the same on any machine.
  Verdict search(const Choice& start, double effort, const std::function<void(Sampler&, Verdict&)>& method);

  /// Runs the winner, the runner-up and `others` on the seeds of `simwarp line`, which no search uses.
  Findings confirm(const Verdict& verdict, const std::vector<Comparison>& others);

 private:
  ScenarioRunner::Change change_to(const Choice& choice) const;
  Scenario scenario_of(const Choice& choice) const;
  std::vector<double> evaluate(const std::vector<Sampler::Request>& requests) const;
  std::size_t budget_for(const Choice& start, double effort) const;

  ScenarioRunner& runner_;
  Decision decision_;
  SearchRecord record_;
};

}  // namespace simwarp::line
