#include "models/line/questions/optimizer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "models/line/questions/yardstick.hpp"

namespace simwarp::line {

Optimizer::Optimizer(ScenarioRunner& runner, Decision decision, Choice start)
    : runner_(runner),
      decision_(std::move(decision)),
      start_(std::move(start)),
      goes_by_orders_(finishes_orders()) {
  constexpr double events_to_set_up = 2000;
  runner_.experiment().announce("searching");
  const RunLedger& ledger = runner_.experiment().ledger();
  const std::uint64_t before = ledger.events_committed;
  for (const RunOutcome& outcome : outcomes_of({{&start_, 0}})) of_start_ = outcome;
  events_a_run_ = events_to_set_up + static_cast<double>(ledger.events_committed - before);
  if (runner_.is_random() && !goes_by_orders_) record_.runs = 0;  // the search makes this run again
}

bool Optimizer::finishes_orders() const {
  const Plant& plant = runner_.plant();
  if (!plant.has_orders() || plant.runs_to_last_order()) return plant.has_orders();
  const Scenario probe = runner_.scenario("look at the orders", change_to(start_),
                                          {place_of(KeyFigure::last_finish, FigurePlaces(plant))});
  return std::ranges::any_of(
      runner_.experiment().run({{&probe, Experiment::fresh_replications}}),
      [](const Measurements& run) { return run.values.empty() || !std::isnan(run.values[0]); });
}

ScenarioRunner::Change Optimizer::change_to(const Choice& choice) const {
  return [this, choice](Plant& plant) { decision_.apply(plant, choice); };
}

Scenario Optimizer::scenario_of(const Choice& choice) const {
  const std::string name = fmt::format("candidate {}", fmt::join(choice, ","));
  if (!goes_by_orders_) return runner_.scenario(name, change_to(choice), {decision_.figure});
  const FigurePlaces places(runner_.plant());
  return runner_.scenario(
      name + " by its orders", change_to(choice),
      {decision_.figure, place_of(KeyFigure::on_time, places),
       place_of(KeyFigure::rate_to_last_order, places), places.totals().place_of("measured_seconds")});
}

std::vector<RunOutcome> Optimizer::outcomes_of(const std::vector<Sampler::Request>& requests) {
  if (runner_.is_random() && !goes_by_orders_) known_.clear();
  const auto seed_of = [&](const Sampler::Request& request) {
    return runner_.is_random() ? request.replication : 0;
  };
  std::map<const Choice*, Scenario> scenarios;
  std::vector<Experiment::Run> runs;
  std::vector<RunOutcome*> awaited;
  for (const Sampler::Request& request : requests) {
    const auto [entry, is_new] = known_[*request.choice].try_emplace(seed_of(request));
    if (!is_new) continue;
    if (!scenarios.contains(request.choice)) scenarios[request.choice] = scenario_of(*request.choice);
    runs.push_back({&scenarios[request.choice], Experiment::fresh_replications + seed_of(request)});
    awaited.push_back(&entry->second);
  }
  const std::vector<Measurements> measured = runner_.experiment().run(runs);
  record_.runs += measured.size();
  if (runner_.experiment().ledger().stopped_at) return {};
  for (std::size_t run = 0; run < measured.size(); ++run) {
    const std::vector<double>& values = measured[run].values;
    if (values.size() == 1) *awaited[run] = {false, values[0]};
    if (values.size() > 1)
      *awaited[run] = {false, values[0], std::isnan(values[1]) ? 1 : values[1], values[2], values[3]};
  }
  std::vector<RunOutcome> outcomes;
  outcomes.reserve(requests.size());
  for (const Sampler::Request& request : requests)
    outcomes.push_back(known_[*request.choice][seed_of(request)]);
  return outcomes;
}

std::size_t Optimizer::budget_for(double effort) const {
  const auto unknowns = static_cast<double>(start_.size());
  const double affordable = (30e6 + 15e6 * std::min(unknowns, 100.0)) / events_a_run_;
  const double least = 300 + 60 * unknowns;  // below this a search finds nothing, however long a run takes
  const double most = 4000 + 1000 * unknowns;
  return static_cast<std::size_t>(effort * std::clamp(affordable, least, most));
}

Verdict Optimizer::search(double effort, const Score& score,
                          const std::function<void(Sampler&, Verdict&)>& method) {
  Sampler sampler(
      [&](const std::vector<Sampler::Request>& requests) {
        runner_.experiment().announce("searching",
                                      sampler.runs_left() - std::min(sampler.runs_left(), requests.size()));
        std::vector<double> scores;
        std::ranges::transform(outcomes_of(requests), std::back_inserter(scores), score);
        return scores;
      },
      budget_for(effort));
  Verdict verdict{start_};
  try {
    method(sampler, verdict);
  } catch (const SearchStopped&) {
    verdict.separated = false;
  }
  record_.candidates = std::max(sampler.candidates(), known_.size());
  return verdict;
}

ScenarioRunner::Doubt Optimizer::doubt_about(const std::vector<Comparison>& compared) const {
  const std::size_t figure =
      goes_by_orders_ ? place_of(KeyFigure::on_time, FigurePlaces(runner_.plant())) : decision_.figure;
  return [&compared, figure](const std::vector<Estimates>& all) {
    for (std::size_t place = 1; place < all.size(); ++place) {
      const bool is_rival = compared[place].name == "runner-up" || compared[place].name == "as given";
      if (is_rival && figure < all[place].differences.size() &&
          is_in_doubt(all[place].differences[figure], all[place].values[figure].mean()))
        return true;
    }
    return false;
  };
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
  for (Scenario& scenario : scenarios) scenario.kept = places_to_keep(runner_.plant());
  const bool was_stopped = runner_.experiment().ledger().stopped_at.has_value();
  runner_.experiment().announce("confirming");

  Findings findings{runner_.changed(change_to(verdict.best)),
                    runner_.compare(scenarios, {}, doubt_about(compared))};
  findings.is_random = runner_.is_random();
  findings.goes_by_orders = goes_by_orders_;
  for (std::size_t place = 0; place < compared.size(); ++place) {
    Alternative& alternative = findings.alternatives[place];
    alternative.on_curve = compared[place].on_curve;
    alternative.chosen = decision_.fields;
    for (std::size_t field = 0; field < alternative.chosen.size(); ++field)
      alternative.chosen[field].value = compared[place].choice[field];
  }
  findings.search = record_;
  if (const auto given = std::ranges::find(others, "as given", &Comparison::name); given != others.end())
    findings.search->given = given->choice;
  findings.search->separated = verdict.separated;
  findings.conclusions.push_back(fmt::format(
      fmt::runtime(
          was_stopped
              ? "The search was stopped after {} runs of {} candidates; this is the best so far, unconfirmed."
              : "The search took {} runs of {} candidates.{}"),
      record_.runs, record_.candidates,
      runner_.is_random() ? " The figures come from seeds that it did not use." : ""));
  if (!was_stopped && verdict.runner_up && !verdict.separated) {
    findings.conclusions.emplace_back(
        runner_.is_random()
            ? "The search cannot separate the best from the runner-up; a larger --effort or --length may."
            : "The runner-up is just as good.");
  }
  const auto is_given = [&](const Comparison& each) {
    return each.name == "as given" && each.choice != verdict.best;
  };
  if (runner_.is_random() && findings.subject().estimates.replications == 1 &&
      std::any_of(others.begin(), others.end(), is_given)) {
    findings.conclusions.emplace_back(
        "One confirming run cannot tell the winner from the line as given; add --replications 20.");
  }
  return findings;
}

}  // namespace simwarp::line
