#include "models/line/experiments/optimizer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace simwarp::line {

Optimizer::Optimizer(ScenarioRunner& runner, Decision decision)
    : runner_(runner), decision_(std::move(decision)) {}

ScenarioRunner::Change Optimizer::change_to(const Choice& choice) const {
  return [this, choice](Plant& plant) { decision_.apply(plant, choice); };
}

Scenario Optimizer::scenario_of(const Choice& choice) const {
  return runner_.scenario(fmt::format("candidate {}", fmt::join(choice, ",")), change_to(choice),
                          decision_.figure);
}

std::vector<double> Optimizer::evaluate(const std::vector<Sampler::Request>& requests) const {
  std::map<const Choice*, Scenario> scenarios;
  std::vector<Experiment::Run> runs;
  for (const auto& [choice, replication] : requests) {
    if (!scenarios.contains(choice)) scenarios[choice] = scenario_of(*choice);
    runs.push_back({&scenarios[choice], Experiment::fresh_replications + replication});
  }
  constexpr double cost_of_deadlock = 1e30;
  std::vector<double> scores;
  for (const Measurements& run : runner_.experiment().run(runs)) {
    const double figure = !run.values.empty() ? run.values[0] : decision_.minimise ? cost_of_deadlock : 0;
    scores.push_back(decision_.minimise ? -figure : figure);
  }
  return scores;
}

std::size_t Optimizer::budget_for(const Choice& start, double effort) const {
  const RunLedger& ledger = runner_.experiment().ledger();
  const std::uint64_t before = ledger.events_committed;
  evaluate({{&start, 0}});
  constexpr double events_to_set_up = 2000;
  const double events_a_run = events_to_set_up + static_cast<double>(ledger.events_committed - before);
  const auto unknowns = static_cast<double>(start.size());
  const double affordable = (30e6 + 15e6 * std::min(unknowns, 100.0)) / events_a_run;
  const double least = 300 + 60 * unknowns;  // below this a search finds nothing, however long a run takes
  const double most = 4000 + 1000 * unknowns;
  return static_cast<std::size_t>(effort * std::clamp(affordable, least, most));
}

Verdict Optimizer::search(const Choice& start, double effort,
                          const std::function<void(Sampler&, Verdict&)>& method) {
  runner_.experiment().announce("searching");
  Sampler sampler(
      [&](const std::vector<Sampler::Request>& requests) {
        runner_.experiment().announce("searching",
                                      sampler.runs_left() - std::min(sampler.runs_left(), requests.size()));
        return evaluate(requests);
      },
      budget_for(start, effort));
  Verdict verdict{start};
  try {
    method(sampler, verdict);
  } catch (const SearchStopped&) {
    verdict.separated = false;
  }
  record_ = {sampler.runs(), sampler.candidates(), verdict.separated};
  return verdict;
}

Findings Optimizer::confirm(const Verdict& verdict, const std::vector<Comparison>& others) {
  std::vector<Comparison> compared{{"best", verdict.best, true}};
  std::vector<Comparison> wanted = others;
  if (verdict.runner_up) wanted.insert(wanted.begin(), {"runner-up", *verdict.runner_up});
  for (const Comparison& other : wanted) {
    const auto same = std::find_if(compared.begin(), compared.end(),
                                   [&](const Comparison& each) { return each.choice == other.choice; });
    if (same == compared.end()) {
      compared.push_back(other);
    } else {
      same->on_curve = same->on_curve || other.on_curve;
    }
  }
  std::vector<Scenario> scenarios{runner_.subject("best", change_to(verdict.best))};
  for (const Comparison& other : std::span(compared).subspan(1))
    scenarios.push_back(runner_.scenario(other.name, change_to(other.choice)));
  const bool was_stopped = runner_.experiment().ledger().stopped_at.has_value();
  runner_.experiment().announce("confirming");

  Findings findings{runner_.changed(change_to(verdict.best)), runner_.compare(scenarios)};
  for (std::size_t place = 0; place < compared.size(); ++place) {
    Alternative& alternative = findings.alternatives[place];
    alternative.on_curve = compared[place].on_curve;
    alternative.chosen = decision_.fields;
    for (std::size_t field = 0; field < alternative.chosen.size(); ++field)
      alternative.chosen[field].value = compared[place].choice[field];
  }
  findings.search = record_;
  findings.conclusions.push_back(fmt::format(
      fmt::runtime(
          was_stopped
              ? "The search was stopped after {} runs of {} candidates; this is the best so far, unconfirmed."
              : "The search took {} runs of {} candidates. The figures come from seeds that it did not use."),
      record_.runs, record_.candidates));
  if (!was_stopped && verdict.runner_up && !verdict.separated) {
    findings.conclusions.emplace_back(
        "The search cannot separate the best from the runner-up; a larger --effort or --length may.");
  }
  const auto is_given = [&](const Comparison& each) {
    return each.name == "as given" && each.choice != verdict.best;
  };
  if (findings.subject().estimates.replications == 1 && std::any_of(others.begin(), others.end(), is_given)) {
    findings.conclusions.emplace_back(
        "One confirming run cannot tell the winner from the line as given; add --replications 20.");
  }
  return findings;
}

}  // namespace simwarp::line
