#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "models/line/experiments/reports.hpp"
#include "models/line/input/text.hpp"
#include "models/line/report/report.hpp"

namespace simwarp::line {
namespace {

using Cells = std::vector<std::string>;

std::string difference_text(const Estimate& difference) {
  const bool in_doubt = difference.count() > 1 && !difference.differs_from_zero();
  return (difference.mean() > 0 ? "+" : "") + to_text(difference) + (in_doubt ? " ~" : "  ");
}

void write_ranking(std::ostream& out, const Findings& findings) {
  std::vector<Cells> rows{{"Station", "gain an hour  ", "behind the first  "}};
  for (const StationGain& gain : *findings.ranking) {
    rows.push_back({"  " + findings.plant->stations[gain.station].name, difference_text(gain.gain_per_hour),
                    rows.size() == 1 ? "" : difference_text(gain.behind_first)});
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

}  // namespace

Headline::Headline(const Findings& findings, const Alternative& alternative) {
  const PlantEstimates estimates = findings.figures(alternative.estimates.values);
  throughput = estimates.at(estimates.totals(), "throughput_per_hour");
  stock = wip = estimates.at(estimates.totals(), "wip");
  lead_time = estimates.at(estimates.lead_time(), "mean");
  const bool compares = findings.search || findings.alternatives.size() > 1;
  if (const auto costed = costed_stock(findings))
    cost = estimates.at(estimates.stock(*costed), compares ? "long_run_cost" : "cost_per_hour");
  if (findings.search && findings.search->stock)
    stock = estimates.at(estimates.stock(*findings.search->stock), "on_hand");
}

std::optional<std::size_t> costed_stock(const Findings& findings) {
  if (findings.search && findings.search->stock) return findings.search->stock;
  std::optional<std::size_t> costed;
  for (std::size_t index = findings.plant->stocks.size(); index-- > 0;) {
    const Stock& stock = findings.plant->stocks[index];
    for (const Axis& axis : findings.sweep.axes()) {
      if (axis.name.starts_with(stock.name + '.')) return index;
    }
    if (stock.holding_cost + stock.backlog_cost + stock.order_cost > 0) costed = index;
  }
  return costed;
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

std::vector<Cells> comparison_table(const Findings& findings) {
  const auto costed = costed_stock(findings);
  const bool by_cost = findings.search && findings.search->stock;
  const std::size_t compared =
      by_cost ? FigurePlaces(*findings.plant).stock(*costed).place_of("long_run_cost") : 0;
  std::vector<Cells> rows{{"Scenario", "an hour", "wip", "lead time (s)"}};
  if (by_cost) rows[0].emplace_back("on hand");
  if (costed) rows[0].push_back("long-run cost of " + findings.plant->stocks[*costed].name);
  const std::ptrdiff_t difference_column = by_cost ? std::ssize(rows[0]) : 2;
  rows[0].insert(rows[0].begin() + difference_column,
                 findings.search ? "less the best  " : "less the first  ");

  std::vector<const Alternative*> order = trade_off(findings);
  for (const Alternative& each : findings.alternatives) {
    if (!each.on_curve || each.estimates.replications == 0) order.push_back(&each);
  }
  for (const Alternative* each : order) {
    const Estimates& estimates = each->estimates;
    if (estimates.replications == 0) {
      rows.push_back({"  " + each->name, estimates.deadlock.empty() ? "not run" : "deadlock"});
      continue;
    }
    const Headline headline(findings, *each);
    Cells row{"  " + each->name, to_text(headline.throughput), to_text(headline.wip),
              to_text(headline.lead_time)};
    if (by_cost) row.push_back(to_text(headline.stock));
    if (costed) row.push_back(to_text(headline.cost));
    row.insert(row.begin() + difference_column,
               estimates.differences.empty() ? "" : difference_text(estimates.differences[compared]));
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string value_text(const ChosenValue& chosen) {
  return chosen.value == unlimited ? "inf" : std::to_string(chosen.value);
}

Replications replications_of(const Findings& findings) {
  Replications range{std::numeric_limits<std::uint64_t>::max(), 0};
  const auto include = [&](std::uint64_t count) {
    range = {std::min(range.fewest, count), std::max(range.most, count)};
  };
  for (const Alternative& each : findings.alternatives) {
    if (each.estimates.deadlock.empty()) include(each.estimates.replications);
  }
  if (findings.ranking) {
    for (const StationGain& gain : *findings.ranking) include(gain.gain_per_hour.count());
  }
  return range;
}

void write_findings(std::ostream& text, const Findings& findings, std::uint64_t seed) {
  const std::uint64_t replications = replications_of(findings).most;
  const bool is_sweep = !findings.sweep.axes().empty();
  write_assumptions(text, *findings.plant, seed, replications_of(findings));
  if (!is_sweep && replications > 0)
    write_text(text, *findings.plant, findings.figures(findings.subject().estimates.values));

  if (findings.ranking) write_ranking(text, findings);
  if (findings.search) write_choices(text, findings);
  if ((is_sweep || findings.search) && replications > 0)
    write_table(text << '\n', comparison_table(findings));
  if (findings.ranking || is_sweep || findings.search) {
    if (replications == 1) text << "  One run cannot tell a difference from chance; add --replications.\n";
    if (replications > 1)
      text << "  Differences are paired, run by run; ~ marks those that the runs cannot tell from 0.\n";
    text << '\n';
  }
  for (const std::string& sentence : findings.conclusions) text << printable(sentence) << '\n';
}

}  // namespace simwarp::line
