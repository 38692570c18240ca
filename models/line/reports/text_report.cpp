#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ostream>
#include <sstream>

#include "models/line/questions/differences.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/reports/reports.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

using Cells = std::vector<std::string>;

void write_ranking(std::ostream& out, const Findings& findings) {
  std::vector<Cells> rows{{"Station, 10% faster", "gain an hour  ", "behind the first  "}};
  for (const StationGain& gain : *findings.ranking) {
    rows.push_back({"  " + gain.station, difference_cell(gain.gain_per_hour),
                    rows.size() == 1 ? "" : difference_cell(gain.behind_first)});
  }
  write_table(out << '\n', rows);
}

/// The first few alternatives side by side: the best, the runner-up, the file's own.
void write_choices(std::ostream& out, const Findings& findings) {
  std::vector<Cells> rows{{"Choice"}};
  for (const ChosenValue& chosen : findings.subject().chosen) rows.push_back({"  " + chosen.field()});
  for (const Alternative& each : findings.alternatives) {
    if (each.on_curve && each.name != "best" && each.name != "runner-up" && each.name != "as given") continue;
    rows[0].push_back(each.name);
    for (std::size_t field = 0; field < each.chosen.size(); ++field)
      rows[field + 1].push_back(value_text(each.chosen[field]));
  }
  write_table(out << '\n', rows);
}

void write_levers(std::ostream& out, const Findings& findings) {
  constexpr std::size_t most_shown = 25;
  TextTable rows = lever_table(findings);
  rows.resize(std::min(rows.size(), 1 + most_shown));
  write_table(out << '\n', rows, 2);
  if (findings.levers.size() > most_shown)
    out << fmt::format("  These are the best {} of {} levers; --json has them all.\n", most_shown,
                       findings.levers.size());
}

/// Those of the first alternative that has figures.
std::vector<KeyColumn> columns_for(const Findings& findings) {
  const auto has_figures = [](const Alternative& each) { return each.estimates.replications > 0; };
  const auto first = std::ranges::find_if(findings.alternatives, has_figures);
  return key_columns(
      Headline(findings, first != findings.alternatives.end() ? *first : findings.subject()).value,
      judges_orders(findings));
}

Cells row_without_figures(const Alternative& alternative) {
  return {"  " + alternative.name, alternative.estimates.deadlock.empty() ? "not run" : "deadlock"};
}

std::string assumptions_of(const Findings& findings, const Plant& plant, std::uint64_t seed) {
  std::ostringstream text;
  write_assumptions(text, plant, seed, replications_of(findings));
  return text.str();
}

}  // namespace

bool judges_orders(const Findings& findings) {
  return std::ranges::any_of(findings.alternatives, [&](const Alternative& each) {
    return KeyEstimates(each.figures(), each.estimates.values)[KeyFigure::on_time].count() > 0;
  });
}

std::vector<const Alternative*> trade_off(const Findings& findings) {
  std::vector<const Alternative*> points;
  for (const Alternative& each : findings.alternatives) {
    if (each.on_curve && each.estimates.replications > 0) points.push_back(&each);
  }
  const auto size_of = [](const Alternative* point) {
    std::int64_t sum = 0;
    for (const ChosenValue& chosen : point->chosen) sum += chosen.value;
    return sum;
  };
  std::stable_sort(points.begin(), points.end(), [&](auto* a, auto* b) { return size_of(a) < size_of(b); });
  return points;
}

TextTable comparison_table(const Findings& findings) {
  const auto costed = name_of_costed(findings);
  const bool by_cost = findings.search && findings.search->stock;
  const FigurePlaces places(*findings.plant);
  const std::size_t compared = by_cost ? places.stock(*findings.search->stock).place_of("long_run_cost") : 0;
  const bool has_difference = findings.search && (by_cost || !findings.goes_by_orders);
  const std::vector<KeyColumn> columns = columns_for(findings);
  TextTable rows{{"Scenario"}};
  for (const KeyColumn& column : columns) rows[0].push_back(column.heading);
  if (by_cost) rows[0].emplace_back("on hand");
  if (costed) rows[0].push_back("long-run cost of " + *costed);
  const std::ptrdiff_t difference_column = by_cost ? std::ssize(rows[0]) : 2;
  if (has_difference) rows[0].insert(rows[0].begin() + difference_column, "less the best  ");

  std::vector<const Alternative*> order = trade_off(findings);
  for (const Alternative& each : findings.alternatives) {
    if (!each.on_curve || each.estimates.replications == 0) order.push_back(&each);
  }
  for (const Alternative* each : order) {
    const Estimates& estimates = each->estimates;
    if (estimates.replications == 0) {
      rows.push_back(row_without_figures(*each));
      continue;
    }
    const Headline headline(findings, *each);
    Cells& row = rows.emplace_back(Cells{"  " + each->name});
    for (const KeyColumn& column : columns)
      row.push_back(to_text(headline.value[column.figure].scaled(1 / column.unit)));
    if (by_cost) row.push_back(to_text(headline.stock));
    if (costed) row.push_back(to_text(headline.cost));
    if (!has_difference) continue;
    row.insert(row.begin() + difference_column,
               estimates.differences.empty() ? "" : difference_cell(estimates.differences[compared]));
  }
  return rows;
}

TextTable difference_table(const Findings& findings) {
  const std::vector<KeyColumn> columns = columns_for(findings);
  TextTable rows{{"Less the first"}};
  for (const KeyColumn& column : columns) rows[0].push_back(column.heading + "  ");
  for (const Alternative& each : std::span(findings.alternatives).subspan(1)) {
    if (each.estimates.replications == 0) {
      rows.push_back(row_without_figures(each));
      continue;
    }
    const KeyEstimates difference = Headline(findings, each).difference;
    Cells& row = rows.emplace_back(Cells{"  " + each.name});
    for (const KeyColumn& column : columns)
      row.push_back(difference_cell(difference[column.figure], column.unit));
  }
  return rows;
}

TextTable lever_table(const Findings& findings) {
  const std::vector<KeyColumn> columns = columns_for(findings);
  TextTable rows{{"Lever", "change"}};
  for (const KeyColumn& column : columns) rows[0].push_back(column.heading + "  ");
  for (const LeverGain& lever : findings.levers) {
    Cells& row = rows.emplace_back(Cells{"  " + lever.name, lever.change});
    for (const KeyColumn& column : columns)
      row.push_back(difference_cell(lever.difference[column.figure], column.unit));
  }
  return rows;
}

std::string value_text(const ChosenValue& chosen) {
  return chosen.value == unlimited ? "inf" : std::to_string(chosen.value);
}

Replications replications_of(const Findings& findings) {
  Replications range{std::numeric_limits<std::uint64_t>::max(), 0, !findings.is_random};
  const auto include = [&](std::uint64_t count) {
    range.fewest = std::min(range.fewest, count);
    range.most = std::max(range.most, count);
  };
  for (const Alternative& each : findings.alternatives) {
    if (each.estimates.deadlock.empty()) include(each.estimates.replications);
  }
  for (const LeverGain& lever : findings.levers) include(lever.gain_per_hour().count());
  return range;
}

void write_preamble(std::ostream& out, const Findings& findings, std::uint64_t seed) {
  const std::string first = assumptions_of(findings, *findings.plant, seed);
  out << first;
  const char* label = "Set";
  for (const auto& [field, value] : findings.assigned)
    out << fmt::format("{:15}{} = {}\n", std::exchange(label, ""), printable(field), printable(value));
  if (!findings.compares_files) return;
  for (const Alternative& each : std::span(findings.alternatives).subspan(1)) {
    std::istringstream own(assumptions_of(findings, *each.plant, seed));
    std::string line;
    std::getline(own, line);
    out << line << '\n';
    while (std::getline(own, line)) {
      if (first.find(line + '\n') == std::string::npos) out << line << '\n';
    }
  }
}

void write_findings(std::ostream& text, const Findings& findings, std::uint64_t seed) {
  const std::uint64_t replications = replications_of(findings).most;
  const bool is_sweep = findings.has_scenarios();
  write_preamble(text, findings, seed);
  if (!is_sweep && replications > 0) write_text(text, *findings.plant, findings.figures());

  if (findings.ranking && !findings.goes_by_orders) write_ranking(text, findings);
  if (!findings.levers.empty()) write_levers(text, findings);
  if (findings.search) write_choices(text, findings);
  if ((is_sweep || findings.search) && replications > 0)
    write_table(text << '\n', comparison_table(findings));
  if (is_sweep && findings.alternatives.size() > 1 && findings.subject().estimates.replications > 0)
    write_table(text << '\n', difference_table(findings));
  if (findings.ranking || is_sweep || findings.search) {
    if (findings.is_random && replications == 1)
      text << "  One run cannot tell a difference from chance; add --replications.\n";
    if (findings.is_random && replications > 1)
      text << "  Differences are paired, run by run; ~ marks those that the runs cannot tell from 0.\n";
    text << '\n';
  }
  for (const std::string& sentence : findings.conclusions) text << printable(sentence) << '\n';
}

}  // namespace simwarp::line
