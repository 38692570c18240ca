#include <simwarp/experiments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/line/questions/differences.hpp"
#include "models/line/questions/questions.hpp"
#include "models/line/questions/screening.hpp"
#include "models/line/questions/yardstick.hpp"
#include "models/line/results/estimates.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

struct Shortlist {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& levers& cycles& left_out;
  }

  std::vector<Lever> levers;  // the cycles first
  std::size_t cycles = 0;
  std::size_t left_out = 0;  // of the other kinds
};

// Where only the other levers need screening, the pilots are the plant's own first runs: an older journal
// holds those, and must show a run of the first batch to be accepted.
Estimates pilot_states(const ScenarioRunner& runner, bool screens_cycles) {
  Scenario pilot = runner.scenario(screens_cycles ? "screening" : "", {});
  pilot.may_deadlock = false;
  const std::uint64_t first = screens_cycles ? Experiment::fresh_replications : 0;
  Estimates means{.values = std::vector<Estimate>(FigurePlaces(runner.plant()).size())};
  for (const Measurements& run :
       runner.experiment().run({{&pilot, first}, {&pilot, first + 1}}, means.table)) {
    for (std::size_t place = 0; place < std::min(means.values.size(), run.values.size()); ++place)
      means.values[place].add(run.values[place]);
  }
  return means;
}

/// Without `means`, all are tried.
Shortlist choose_levers(const Plant& plant, const Estimates* means, std::size_t all_others,
                        std::size_t most) {
  const Levers levers(plant);
  std::vector<std::size_t> stations(plant.station_count() > most ? 0 : plant.station_count());
  std::iota(stations.begin(), stations.end(), 0);
  std::vector<Lever> others;
  if (means != nullptr) {
    const PlantEstimates states(plant, means->values, means->table);
    if (stations.empty()) stations = least_waiting(plant, states, most);
    others = most_promising(levers, plant, states, most);
  } else {
    levers.for_each_beside_cycles([&](Lever lever) { others.push_back(lever); });
  }
  Shortlist list{{}, stations.size(), all_others - others.size()};
  for (const std::size_t station : stations)
    list.levers.push_back({Lever::Kind::cycle, static_cast<std::uint32_t>(station)});
  std::ranges::copy_if(others, std::back_inserter(list.levers),
                       [&](Lever each) { return levers.can_pull(each); });
  return list;
}

Shortlist shortlist(const ScenarioRunner& runner, std::size_t most) {
  const Plant& plant = runner.plant();
  const std::size_t stations = plant.station_count();
  const std::size_t others = runner.ask_first_rank([&] {
    std::size_t count = 0;
    Levers(plant).for_each_beside_cycles([&](Lever) { ++count; });
    return count;
  });
  if (stations <= most && others <= most) return choose_levers(plant, nullptr, others, most);
  const std::size_t scenarios = 1 + std::min(stations, most) + std::min(others, most);
  runner.experiment().announce("screening the levers", scenarios * runner.experiment().plan().replications);
  const Estimates means = pilot_states(runner, stations > most);
  runner.experiment().announce("");
  return runner.ask_first_rank([&] { return choose_levers(plant, &means, others, most); });
}

Scenario scenario_of_lever(const ScenarioRunner& runner, const Levers& levers, Lever lever) {
  const LeverGain words = levers.describe(lever);
  // Journals know a cycle's runs by this name.
  std::string name = lever.kind == Lever::Kind::cycle ? words.owner + " 10% faster"
                                                      : fmt::format("{} ({})", words.name, words.owner);
  return runner.scenario_of_key_figures(std::move(name),
                                        [&levers, lever](Plant& plant) { levers.pull(lever, plant); });
}

/// Where the yardstick leaves a tie, the shorter lead time wins.
std::vector<std::size_t> best_first(const Yardstick& yardstick, std::span<const Estimates> tried,
                                    const Estimates& base) {
  return yardstick.best_first(tried, base, [&](std::size_t place) {
    return std::fmax(-KeyEstimates(tried[place].differences)[KeyFigure::lead_time].mean(), -never);
  });
}

/// The lever that moves a figure furthest in the `wanted` direction, if any does so beyond doubt.
const LeverGain* best_for(KeyFigure figure, double wanted, const std::vector<LeverGain>& levers) {
  const LeverGain* best = nullptr;
  double furthest = 0;
  for (const LeverGain& lever : levers) {
    const Estimate& change = lever.difference[figure];
    if (!is_shown(change) || wanted * change.mean() <= furthest) continue;
    best = &lever;
    furthest = wanted * change.mean();
  }
  return best;
}

std::string why_nothing_gains(const Findings& findings) {
  if (findings.goes_by_orders) return "No lever brings more orders on time, or finishes the last one sooner.";
  return fmt::format(
      "No station shows a gain from a 10% shorter cycle, nor does any other lever. Several may limit the "
      "line "
      "together, or its sources or stocks do{}.",
      findings.is_random ? ", or the runs are too few to tell" : "");
}

/// What the best lever gains; nothing if that is not beyond doubt.
std::string gain_in_words(const Findings& findings, const KeyEstimates& base) {
  const KeyEstimates& difference = findings.levers.front().difference;
  const auto gains = [&](KeyFigure figure) {
    return difference[figure].mean() > 0 && is_shown(difference[figure]);
  };
  if (!findings.goes_by_orders)
    return gains(KeyFigure::throughput)
               ? fmt::format("gains {} an hour", to_text(difference[KeyFigure::throughput]))
               : "";
  std::string words =
      gains(KeyFigure::on_time) ? difference_in_words(KeyFigure::on_time, difference, base) : "";
  if (!gains(KeyFigure::rate_to_last_order)) return words;
  const KeyFigure speed =
      is_shown(difference[KeyFigure::last_finish]) ? KeyFigure::last_finish : KeyFigure::rate_to_last_order;
  return words + (words.empty() ? "" : " and ") + difference_in_words(speed, difference, base);
}

std::vector<std::string> lever_conclusions(const Findings& findings, const KeyEstimates& base) {
  const std::vector<LeverGain>& levers = findings.levers;
  if (levers.empty()) return {};
  std::vector<std::string> sentences;
  const std::string gain = gain_in_words(findings, base);
  if (!gain.empty()) {
    sentences.push_back(
        fmt::format("The bottleneck is {}: {} there {}.", levers[0].owner, levers[0].change, gain));
    std::vector<std::string_view> rivals;
    for (const LeverGain& other : std::span(levers).subspan(1)) {
      if (!other.is_separated && !(other.behind_first.mean() > 0 && is_shown(other.behind_first)))
        rivals.push_back(other.name);
    }
    if (!rivals.empty())
      sentences.push_back(
          fmt::format("{} {}.", findings.is_random ? "The runs cannot separate it from" : "It ties with",
                      list_of(rivals, 5)));
  }
  const auto add_best = [&](KeyFigure figure, double wanted, std::string_view aim) {
    if (const LeverGain* best = best_for(figure, wanted, levers)) {
      sentences.push_back(fmt::format("For {} the best lever is {}: {} {}.", aim, best->name, best->change,
                                      difference_in_words(figure, best->difference, base)));
    }
  };
  add_best(KeyFigure::on_time, 1, "orders on time");
  add_best(KeyFigure::lead_time, -1, "lead time");
  if (gain.empty()) sentences.push_back(why_nothing_gains(findings));
  return sentences;
}

void remark_on_untried(Findings& findings, const Levers& levers, const Shortlist& list,
                       std::span<const Estimates> tried) {
  const Plant& plant = *findings.plant;
  std::vector<std::string> deadlocked;
  for (std::size_t place = 0; place < tried.size(); ++place) {
    if (!tried[place].deadlock.empty()) deadlocked.push_back(levers.describe(list.levers[place]).name);
  }
  if (!deadlocked.empty()) {
    findings.conclusions.push_back(
        fmt::format("The plant deadlocks with a change to {}.",
                    list_of(std::vector<std::string_view>(deadlocked.begin(), deadlocked.end()), 5)));
  }
  if (list.cycles < plant.station_count()) {
    findings.conclusions.push_back(fmt::format(
        "Of {} stations, the {} that are least starved and blocked were tried; --candidates changes that.",
        plant.station_count(), list.cycles));
  }
  if (const std::size_t others = list.levers.size() - list.cycles; list.left_out > 0) {
    findings.conclusions.push_back(
        fmt::format("Of {} levers beside the cycles, the {} that the states point to were tried; "
                    "--candidates changes that.",
                    others + list.left_out, others));
  }
}

}  // namespace

Findings rank_bottlenecks(ScenarioRunner& runner, std::size_t candidates) {
  const Plant& plant = runner.plant();
  const Levers levers(plant);
  const Shortlist list = shortlist(runner, candidates);
  std::vector<Scenario> scenarios{runner.subject("", {})};
  scenarios[0].kept = places_to_keep(plant);
  for (const Lever lever : list.levers) scenarios.push_back(scenario_of_lever(runner, levers, lever));
  std::vector<Estimates> found = runner.run_until_sure(scenarios, [&](const std::vector<Estimates>& all) {
    return Yardstick(plant, all[0]).leaves_doubt(all);
  });
  const std::span<const Estimates> tried = std::span(found).subspan(1);

  found[0].values.resize(FigurePlaces(plant).size());
  const KeyEstimates base(FigurePlaces(plant), found[0].values);
  const Yardstick yardstick(plant, found[0]);
  Findings findings{runner.changed({}), {{"", std::move(found[0]), runner.changed({})}}};
  findings.is_random = runner.is_random();
  findings.goes_by_orders = yardstick.is_of_orders();

  const KeyFigure rate = yardstick.is_of_orders() ? KeyFigure::rate_to_last_order : KeyFigure::throughput;
  const auto is_separated = [&](const Estimates& first, const Estimates& other) {
    return (first.replications > 1 || !runner.is_random()) && yardstick.separates(first, other);
  };
  findings.ranking.emplace();
  const std::vector<std::size_t> cycles =
      best_first(yardstick, tried.first(list.cycles), findings.subject().estimates);
  for (const std::size_t place : cycles) {
    findings.ranking->push_back({levers.describe(list.levers[place]).owner, tried[place].differences[0],
                                 lead_in(rate, tried[cycles[0]], tried[place]),
                                 is_separated(tried[cycles[0]], tried[place])});
  }
  const std::vector<std::size_t> all = best_first(yardstick, tried, findings.subject().estimates);
  for (const std::size_t place : all) {
    LeverGain& lever = findings.levers.emplace_back(levers.describe(list.levers[place]));
    lever.difference = KeyEstimates(tried[place].differences);
    lever.behind_first = lead_in(rate, tried[all[0]], tried[place]);
    lever.is_separated = is_separated(tried[all[0]], tried[place]);
  }
  findings.conclusions = lever_conclusions(findings, base);
  remark_on_untried(findings, levers, list, tried);
  return findings;
}

}  // namespace simwarp::line
