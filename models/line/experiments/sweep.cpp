#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/line/experiments/questions.hpp"
#include "models/line/experiments/reports.hpp"
#include "models/line/input/text.hpp"
#include "models/line/load.hpp"
#include "models/line/report/estimates.hpp"

namespace simwarp::line {
namespace {

/// Names the alternatives whose figure is `best`, the `extreme` of them all.
template <class Figure>
std::string name_winners(std::string_view what, std::string_view extreme, double best,
                         const std::vector<Alternative>& alternatives, const Figure& figure_of) {
  std::vector<std::string> names;
  for (const Alternative& each : alternatives) {
    if (figure_of(each) == best) names.push_back(each.name);
  }
  if (names.size() == 1) return fmt::format("{} is {} with {}.", what, extreme, names[0]);
  if (names.size() == alternatives.size()) return fmt::format("{} is the same in every scenario.", what);
  for (std::string& name : names) name = fmt::format("({})", name);
  return fmt::format("{} is {}, and the same, with {}.", what, extreme,
                     list_of(std::vector<std::string_view>(names.begin(), names.end()), 4));
}

std::vector<std::string> sweep_conclusions(const std::vector<Alternative>& alternatives) {
  const Alternative* highest = nullptr;
  const auto throughput = [](const Alternative& each) { return each.estimates.values[0].mean(); };
  std::vector<std::string> sentences;
  std::vector<std::string_view> deadlocked;
  for (const Alternative& each : alternatives) {
    if (!each.estimates.deadlock.empty()) deadlocked.push_back(each.name);
    if (throughput(each) > (highest != nullptr ? throughput(*highest) : -1)) highest = &each;
  }
  if (highest != nullptr && alternatives.size() > 1) {
    sentences.push_back(
        name_winners("Throughput", "highest", throughput(*highest), alternatives, throughput));
    std::vector<std::string> rivals;
    for (const Alternative& each : alternatives) {
      const Estimate lead = paired_difference(highest->estimates.first_figure, each.estimates.first_figure);
      if (throughput(each) != throughput(*highest) && lead.count() > 1 && !lead.differs_from_zero())
        rivals.push_back('(' + each.name + ')');
    }
    if (!rivals.empty()) {
      sentences.push_back(
          fmt::format("The runs cannot separate it from {}.",
                      list_of(std::vector<std::string_view>(rivals.begin(), rivals.end()), 4)));
    }
  }
  if (!deadlocked.empty()) {
    sentences.push_back(fmt::format("{} of {} scenarios deadlock, the first with {}.", deadlocked.size(),
                                    alternatives.size(), deadlocked[0]));
  }
  return sentences;
}

void conclude_on_cost(Findings& findings) {
  const auto stock = costed_stock(findings);
  const auto cost = [&](const Alternative& each) { return Headline(findings, each).cost.mean(); };
  double least = never;
  for (const Alternative& each : findings.alternatives) least = std::fmin(least, cost(each));
  if (!stock || least == never || findings.alternatives.size() < 2) return;
  findings.conclusions.push_back(name_winners("The long-run cost of " + findings.plant->stocks[*stock].name,
                                              "least", least, findings.alternatives, cost));
}

}  // namespace

Findings replicate_plant(ScenarioRunner& runner) {
  // Spooled figures are in no journal, which only a large plant's checkpoints should do without.
  constexpr std::size_t largest_in_journal = 100'000;
  const Plan& plan = runner.experiment().plan();
  const bool spools = plan.replications == 1 && plan.precision == 0 && plan.journal.empty() &&
                      (plan.checkpoint.empty() || runner.plant().stations.size() > largest_in_journal);
  Findings findings{.plant = runner.changed({}), .station_spool = spools ? runner.spool_stations() : nullptr};
  findings.alternatives = runner.compare({runner.subject("", {})});
  return findings;
}

ScenarioRunner::Change change_in_sweep(const Sweep& sweep, std::size_t scenario) {
  return [&sweep, scenario](Plant& plant) {
    const std::vector<std::string> values = sweep.values(scenario);
    for (std::size_t axis = 0; axis < values.size(); ++axis)
      set_field(plant, sweep.axes()[axis].name, values[axis]);
  };
}

NotesOnInput check_sweep(const Plant& plant, const Sweep& sweep) {
  constexpr std::size_t most_figures = 20'000'000;  // each is held with its difference, on every rank
  if (const std::size_t figures = FigurePlaces(plant).size(); sweep.size() * figures > most_figures) {
    refuse("--vary gives {} scenarios; with a plant of this size the limit is {}", sweep.size(),
           most_figures / figures);
  }
  Plant changed = plant;
  NotesOnInput notes;
  const std::vector<std::string> usual_warnings = check_plant(plant);
  std::set<std::string> given(usual_warnings.begin(), usual_warnings.end());
  const auto warn_once = [&](const std::string& place, const std::vector<std::string>& warnings) {
    constexpr std::size_t most_warnings = 20;
    for (const std::string& warning : warnings) {
      if (notes.warnings.size() < most_warnings && given.insert(warning).second)
        notes.warnings.push_back(fmt::format("{}: {}", place, warning));
    }
  };
  for (const Axis& axis : sweep.axes()) {
    for (const std::string& value : axis.values) {
      const NotesOnInput read =
          at_place([] { return "--vary"; }, [&] { return set_field(changed, axis.name, value); });
      notes.files.insert(notes.files.end(), read.files.begin(), read.files.end());
      warn_once("--vary", read.warnings);
    }
  }
  for (std::size_t scenario = 0; scenario < sweep.size(); ++scenario) {
    change_in_sweep(sweep, scenario)(changed);
    const auto place = [&] { return "with " + printable(sweep.name(scenario)); };
    warn_once(place(), at_place(place, [&] { return check_plant(changed); }));
  }
  return notes;
}

Findings sweep_plant(ScenarioRunner& runner, const Sweep& sweep) {
  std::vector<Scenario> scenarios{runner.subject(sweep.name(0), change_in_sweep(sweep, 0))};
  scenarios[0].may_deadlock = true;
  for (std::size_t scenario = 1; scenario < sweep.size(); ++scenario) {
    scenarios.push_back(runner.scenario(sweep.name(scenario), change_in_sweep(sweep, scenario)));
  }
  Findings findings{runner.changed(change_in_sweep(sweep, 0)), runner.compare(scenarios)};
  const auto deadlocks = [](const Alternative& each) { return !each.estimates.deadlock.empty(); };
  if (std::all_of(findings.alternatives.begin(), findings.alternatives.end(), deadlocks)) {
    throw DeadlockError(fmt::format("every scenario deadlocks; with {}: {}", sweep.name(0),
                                    findings.subject().estimates.deadlock));
  }
  findings.sweep = sweep;
  findings.conclusions = sweep_conclusions(findings.alternatives);
  conclude_on_cost(findings);
  return findings;
}

}  // namespace simwarp::line
