#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/line/loading/load.hpp"
#include "models/line/plant/plant_times.hpp"
#include "models/line/questions/differences.hpp"
#include "models/line/questions/headline.hpp"
#include "models/line/questions/plateau.hpp"
#include "models/line/questions/questions.hpp"
#include "models/line/questions/yardstick.hpp"
#include "models/line/results/estimates.hpp"
#include "models/tables/text.hpp"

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

std::vector<std::string> sweep_conclusions(const Findings& findings) {
  const std::vector<Alternative>& alternatives = findings.alternatives;
  const Alternative* highest = nullptr;
  const auto throughput = [](const Alternative& each) { return each.estimates.values[0].mean(); };
  std::vector<std::string> sentences;
  std::vector<std::string_view> deadlocked;
  for (const Alternative& each : alternatives) {
    if (!each.estimates.deadlock.empty()) deadlocked.push_back(each.name);
    if (throughput(each) > (highest != nullptr ? throughput(*highest) : -1)) highest = &each;
  }
  if (highest != nullptr && alternatives.size() > 1 && !findings.goes_by_orders) {
    if (const auto plateau = plateau_in(findings, static_cast<std::size_t>(highest - alternatives.data()));
        plateau && !findings.compares_files)
      sentences.push_back(*plateau);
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

bool differs_anywhere(const Findings& findings, KeyFigure figure) {
  return std::ranges::any_of(findings.alternatives, [&](const Alternative& each) {
    return is_shown(KeyEstimates(FigurePlaces(*each.plant), each.estimates.differences)[figure]);
  });
}

/// Names the best in a figure, unless chance could explain all its differences.
void conclude_on(Findings& findings, KeyFigure figure, double better, std::string_view what,
                 std::string_view extreme) {
  if (!differs_anywhere(findings, figure)) return;
  const auto score = [&](const Alternative& each) {
    return better * KeyEstimates(FigurePlaces(*each.plant), each.estimates.values)[figure].mean();
  };
  double best = -never;
  for (const Alternative& each : findings.alternatives) best = std::fmax(best, score(each));
  findings.conclusions.push_back(name_winners(what, extreme, best, findings.alternatives, score));
}

/// In a shop, demand often sets the rate, and throughput then tells no alternatives apart.
void conclude_on_service(Findings& findings) {
  const std::size_t said_before = findings.conclusions.size();
  conclude_on(findings, KeyFigure::on_time, 1, "The share of orders on time", "highest");
  if (findings.goes_by_orders) {
    conclude_on(findings, KeyFigure::rate_to_last_order, 1, "The last order", "finished soonest");
    if (findings.conclusions.size() == said_before && findings.alternatives.size() > 1)
      findings.conclusions.emplace_back(
          "No scenario differs in the orders on time, or in when the last is finished.");
  }
  const bool is_shop = findings.plant->has_routes() || rows_of(*findings.plant, Topic::orders) > 0;
  if (is_shop && (findings.goes_by_orders || !differs_anywhere(findings, KeyFigure::throughput)))
    conclude_on(findings, KeyFigure::lead_time, -1, "Lead time", "shortest");
}

void conclude_on_cost(Findings& findings) {
  const auto stock = name_of_costed(findings);
  const auto cost = [&](const Alternative& each) { return Headline(findings, each).cost.mean(); };
  double least = never;
  std::size_t costed = 0;
  for (const Alternative& each : findings.alternatives) {
    least = std::fmin(least, cost(each));
    costed += std::isnan(cost(each)) ? 0 : 1;
  }
  if (!stock || costed < (findings.compares_files ? 2 : 1) || findings.alternatives.size() < 2) return;
  findings.conclusions.push_back(
      name_winners("The long-run cost of " + *stock, "least", least, findings.alternatives, cost));
}

ScenarioRunner::Change change_in_sweep(const Sweep& sweep, std::size_t scenario) {
  return [&sweep, scenario](Plant& plant) { set_scenario(plant, sweep, scenario); };
}

constexpr std::size_t most_figures = 20'000'000;  // each is held with its difference, on every rank

/// What a scenario counts against that limit. Long lists of orders or days count too, and each scenario holds
/// its own routes.
std::size_t figures_held(const Plant& plant) {
  constexpr std::size_t figures_for_a_step = 4;
  // A table lies in TMPDIR, so even the largest plant may have some 40 scenarios.
  constexpr std::size_t most_for_a_table = 450'000;
  const auto weight = [](const FigurePlaces& places) {
    return std::max(places.core_size(), places.size() / 2);
  };
  return std::min(weight({plant, true}), weight(FigurePlaces(plant)) + most_for_a_table) +
         figures_for_a_step * rows_of(plant, Topic::steps);
}

/// A large design would drown its totals in gigabytes of figures for single stations.
bool keeps_totals_only(const Plant& plant, const Sweep& sweep) {
  constexpr std::size_t most_in_detail = 2'000'000;
  return sweep.design() != nullptr && sweep.size() > 1 && sweep.size() * figures_held(plant) > most_in_detail;
}

/// A plant without stations or products. It names the figures that such a design keeps of a scenario.
std::shared_ptr<const Plant> plant_of_totals(const Plant& first) {
  auto bare = std::make_shared<Plant>();
  bare->file = first.file;
  bare->stocks = first.stocks;
  bare->crews = first.crews;
  for (Crew& crew : bare->crews) crew.by_shift.clear();
  return bare;
}

/// Runs the variants, which `sweep` describes, and concludes from them.
Findings compare_variants(ScenarioRunner& runner, std::vector<Variant> variants, Sweep sweep,
                          bool are_files) {
  for (Variant& variant : variants) variant.change = runner.lasting(std::move(variant.change));
  Findings findings{.plant = runner.changed(variants[0].change),
                    .compares_files = are_files,
                    .is_random = runner.is_random()};
  const FigurePairing pairing(*findings.plant);
  std::vector<Scenario> scenarios{runner.subject(variants[0].name, variants[0].change)};
  scenarios[0].may_deadlock = true;
  scenarios[0].kept = places_to_keep(*findings.plant);
  std::vector<std::shared_ptr<const Plant>> plants{findings.plant};
  const std::shared_ptr<const Plant> bare =
      keeps_totals_only(runner.plant(), sweep) ? plant_of_totals(*findings.plant) : nullptr;
  for (const Variant& variant : std::span(variants).subspan(1)) {
    const std::shared_ptr<const Plant> plant = bare ? bare : runner.changed(variant.change);
    Scenario& scenario =
        scenarios.emplace_back(bare ? runner.scenario_of_part(variant.name, variant.change, bare)
                                    : runner.scenario(variant.name, variant.change));
    scenario.counterparts = pairing.counterparts_of(*plant);
    scenario.kept = places_to_keep(*plant);
    if (are_files) scenario.counterpart_of_row = pair_stations(findings.plant, plant);
    plants.push_back(plant);
  }
  const bool all_have_orders = std::ranges::all_of(plants, [&](const std::shared_ptr<const Plant>& plant) {
    return plant == bare || plant->has_orders();
  });
  findings.alternatives =
      runner.compare(scenarios, std::move(plants), [&](const std::vector<Estimates>& all) {
        return Yardstick(*findings.plant, all[0]).leaves_doubt(all);
      });
  findings.goes_by_orders =
      all_have_orders && Yardstick(*findings.plant, findings.subject().estimates).is_of_orders();
  for (Alternative& each : findings.alternatives) {
    if (are_files) each.name = each.plant->file;
  }
  const auto deadlocks = [](const Alternative& each) { return !each.estimates.deadlock.empty(); };
  if (std::all_of(findings.alternatives.begin(), findings.alternatives.end(), deadlocks)) {
    throw DeadlockError(fmt::format("every scenario deadlocks; with {}: {}",
                                    printable(findings.subject().name),
                                    findings.subject().estimates.deadlock));
  }
  findings.sweep = std::move(sweep);
  findings.conclusions = sweep_conclusions(findings);
  conclude_on_service(findings);
  conclude_on_cost(findings);
  if (bare) {
    findings.conclusions.emplace_back(
        "The design is large, so only its first scenario keeps the figures of single stations, products and "
        "orders. For those of other rows, run them as a smaller design.");
  }
  return findings;
}

/// In front of the others, as they answer what was asked.
void conclude_on_each_file(Findings& findings) {
  constexpr std::size_t most_sentences = 5;
  const Headline first(findings, findings.subject());
  std::vector<std::string> sentences;
  for (const Alternative& each : std::span(findings.alternatives).subspan(1)) {
    const KeyEstimates difference = Headline(findings, each).difference;
    if (difference[KeyFigure::throughput].count() == 0) continue;
    sentences.push_back(fmt::format("Against {}, {} {}.", findings.subject().name, each.name,
                                    differences_in_words(difference, first.value)));
  }
  if (sentences.size() <= most_sentences)
    findings.conclusions.insert(findings.conclusions.begin(), sentences.begin(), sentences.end());
}

}  // namespace

Findings replicate_plant(ScenarioRunner& runner) {
  return {.plant = runner.changed({}),
          .alternatives = runner.compare({runner.subject("", {})}),
          .is_random = runner.is_random()};
}

NotesOnInput set_scenario(Plant& plant, const Sweep& sweep, std::size_t scenario) {
  const std::vector<std::string> fields = sweep.settings();
  const std::vector<std::string> values = sweep.values(scenario);
  NotesOnInput notes;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (values[field].empty()) continue;
    NotesOnInput read = set_field(plant, fields[field], values[field]);
    std::ranges::move(read.files, std::back_inserter(notes.files));
    std::ranges::move(read.warnings, std::back_inserter(notes.warnings));
  }
  return notes;
}

std::vector<Variant> variants_in(const Sweep& sweep) {
  std::vector<Variant> variants;
  variants.reserve(sweep.size());
  for (std::size_t scenario = 0; scenario < sweep.size(); ++scenario)
    variants.push_back({sweep.name(scenario), change_in_sweep(sweep, scenario)});
  return variants;
}

NotesOnSweep check_sweep(const Plant& plant, const Sweep& sweep) {
  const std::shared_ptr<const Plant> bare =
      keeps_totals_only(plant, sweep) ? plant_of_totals(plant) : nullptr;
  const auto check_size = [&](const Plant& scenario) {
    const std::size_t held = figures_held(bare ? *bare : scenario);
    if (const std::size_t most = most_figures / held; sweep.size() > most) {
      refuse("{} gives {} scenarios; with a plant of this size the limit is {}",
             sweep.design() != nullptr ? "--design" : "--vary", sweep.size(), most);
    }
  };
  check_size(plant);
  Plant changed = plant;
  NotesOnSweep notes;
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
  std::set<std::string> files(notes.files.begin(), notes.files.end());
  for (std::size_t scenario = 0; scenario < sweep.size(); ++scenario) {
    changed = plant;  // a mix may have added products
    const Sweep::Design::Point* point = sweep.point(scenario);
    std::string origin =
        point != nullptr ? fmt::format("{}: row {}", printable(sweep.design()->file), point->row) : "--vary";
    const NotesOnInput read =
        at_place([&] { return origin; }, [&] { return set_scenario(changed, sweep, scenario); });
    for (const std::string& file : read.files) {
      if (files.insert(file).second) notes.files.push_back(file);
    }
    warn_once(origin, read.warnings);
    check_size(changed);
    notes.is_random = notes.is_random || is_random(changed);
    const auto place = [&] {
      if (sweep.axes().empty()) return origin;
      return (point != nullptr ? origin + ", " : "") + "with " + printable(sweep.name(scenario));
    };
    warn_once(place(), at_place(place, [&] { return check_plant(changed); }));
  }
  return notes;
}

Findings sweep_plant(ScenarioRunner& runner, const Sweep& sweep) {
  return compare_variants(runner, variants_in(sweep), sweep, false);
}

// A journal follows the contents of files and their order, so the name leaves the path out.
std::vector<Variant> variants_in(const std::vector<const Plant*>& files) {
  std::vector<Variant> variants{{"file 1", {}}};
  for (const Plant* plant : std::span(files).subspan(1)) {
    variants.push_back({fmt::format("file {}", variants.size() + 1), [plant](Plant& replaced) {
                          const std::tuple window(replaced.length, replaced.states_warmup,
                                                  replaced.states_length);
                          replaced = *plant;
                          std::tie(replaced.length, replaced.states_warmup, replaced.states_length) = window;
                        }});
  }
  return variants;
}

Findings compare_plants(ScenarioRunner& runner, const std::vector<const Plant*>& plants) {
  Axis files{"file"};
  std::size_t figures = 0;
  for (const Plant* plant : plants) {
    files.values.push_back(plant->file);
    figures += figures_held(*plant);
  }
  if (figures > most_figures)
    refuse("these plants have {} figures together, and the limit is {}", figures, most_figures);
  Findings findings = compare_variants(runner, variants_in(plants), Sweep({files}), true);
  conclude_on_each_file(findings);
  return findings;
}

}  // namespace simwarp::line
