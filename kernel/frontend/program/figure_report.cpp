#include <simwarp/detail/kernel/frontend/program/figure_report.hpp>

#include <simwarp/detail/kernel/frontend/program/tidy_csv.hpp>

#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

namespace simwarp::detail {
namespace {

/// The places of each subject's figures, in order of first mention. Those without a subject come first.
std::vector<std::vector<std::size_t>> by_subject(const std::vector<FigureName>& names) {
  std::vector<std::vector<std::size_t>> groups(1);
  std::map<std::string_view, std::size_t> group_of{{"", 0}};
  for (std::size_t place = 0; place < names.size(); ++place) {
    const auto [group, is_new] = group_of.try_emplace(names[place].subject, groups.size());
    if (is_new) groups.emplace_back();
    groups[group->second].push_back(place);
  }
  return groups;
}

/// Plain figures are members, and those with a subject are in the list "statistics".
void write_estimates(JsonWriter& json, const std::vector<FigureName>& names,
                     const std::vector<Estimate>& estimates) {
  const auto groups = by_subject(names);
  json.begin_object();
  for (const std::size_t place : groups[0]) json.member(names[place].figure, estimates[place]);
  json.key("statistics").begin_array();
  for (const auto& group : std::span(groups).subspan(1)) {
    json.begin_object().member("name", names[group[0]].subject);
    for (const std::size_t place : group) json.member(names[place].figure, estimates[place]);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_estimates(std::ostream& text, const Estimates& summary) {
  const auto groups = by_subject(summary.names);
  std::vector<std::vector<std::string>> rows;
  const auto end_table = [&] {
    if (rows.empty()) return;
    write_table(text, std::exchange(rows, {}));
    text << '\n';
  };
  for (const std::size_t place : groups[0]) {
    rows.push_back({summary.names[place].figure, to_text(summary.values[place])});
  }
  // Neighbours of one kind share a table.
  for (const auto& group : std::span(groups).subspan(1)) {
    if (constexpr std::size_t widest = 13; group.size() > widest) {
      end_table();
      for (const std::size_t place : group) {
        const FigureName& name = summary.names[place];
        rows.push_back({rows.empty() ? name.subject : "", name.figure, to_text(summary.values[place])});
      }
      end_table();
      continue;
    }
    std::vector<std::string> header{""};
    std::vector row{summary.names[group[0]].subject};
    for (const std::size_t place : group) {
      header.push_back(summary.names[place].figure);
      row.push_back(to_text(summary.values[place]));
    }
    if (rows.empty() || rows[0] != header) {
      end_table();
      rows.push_back(std::move(header));
    }
    rows.push_back(std::move(row));
  }
  end_table();
}

void write_parts(JsonWriter& json, std::string_view list, std::string_view label,
                 const Breakdown::Parts& parts) {
  if (parts.empty()) return;
  json.key(list).begin_array();
  for (const auto& [number, part] : parts) {
    json.begin_object();
    label == "lp" ? json.member(label, static_cast<LpId>(number)) : json.member(label, number);
    write_estimates(json.key("results"), part.names, part.values);
    if (!part.differences.empty()) write_estimates(json.key("difference"), part.names, part.differences);
    json.end_object();
  }
  json.end_array();
}

void write_results(JsonWriter& json, const Breakdown& scenario) {
  write_estimates(json.key("results"), scenario.whole.names, scenario.whole.values);
  write_parts(json, "series", "until", scenario.windows);
  write_parts(json, "by_lp", "lp", scenario.lps);
}

void write_sweep(JsonWriter& json, const Sweep& sweep, const std::vector<Breakdown>& scenarios) {
  const std::vector<std::string> settings = sweep.settings();
  json.begin_array();
  for (std::size_t place = 0; place < scenarios.size(); ++place) {
    if (!scenarios[place].has_run()) continue;
    const Estimates& scenario = scenarios[place].whole;
    const std::vector<std::string> values = sweep.values(place);
    json.begin_object().member("name", sweep.name(place)).key("settings").begin_object();
    for (std::size_t axis = 0; axis < values.size(); ++axis) json.key(settings[axis]).setting(values[axis]);
    json.end_object().member("replications", scenario.replications);
    if (!scenario.deadlock.empty()) json.member("deadlock", scenario.deadlock);
    write_results(json, scenarios[place]);
    if (place > 0) write_estimates(json.key("difference"), scenario.names, scenario.differences);
    json.end_object();
  }
  json.end_array();
}

void write_sweep(std::ostream& text, const Sweep& sweep, const std::vector<Breakdown>& scenarios) {
  std::vector<std::vector<std::vector<std::string>>> tables;
  std::map<FigureName, std::size_t> table_of;
  for (std::size_t row = 0; row < scenarios.size(); ++row) {
    const Estimates& scenario = scenarios[row].whole;
    if (!scenario.deadlock.empty()) text << sweep.name(row) << ": " << scenario.deadlock << "\n\n";
    for (std::size_t place = 0; place < scenario.names.size(); ++place) {
      if (!is_headline(scenario, place)) continue;
      const auto [table, is_new] = table_of.try_emplace(scenario.names[place], tables.size());
      if (is_new) tables.push_back({{"", dotted_name(scenario.names[place]), "less the first"}});
      auto& cells =
          tables[table->second].emplace_back(std::vector{sweep.name(row), to_text(scenario.values[place])});
      if (row == 0) continue;
      const Estimate& difference = scenario.differences[place];
      cells.push_back(to_text(difference));
      if (difference.count() > 1 && !difference.differs_from_zero())
        cells.emplace_back("cannot be told apart");
    }
  }
  for (const auto& table : tables) {
    write_table(text, table);
    text << '\n';
  }
  if (scenarios[0].whole.replications == 1)
    text << "One run cannot tell a difference from chance; add --replications.\n\n";
}

void write_tidy_rows(std::ostream& out, const Sweep& sweep, const std::vector<Breakdown>& scenarios,
                     bool partial) {
  const bool has_parts = std::ranges::any_of(
      scenarios, [](const Breakdown& each) { return !each.windows.empty() || !each.lps.empty(); });
  std::vector<std::string> columns = sweep.settings();
  if (has_parts) columns.insert(columns.end(), {"until", "lp"});
  TidyCsv csv(out, columns);
  for (std::size_t row = 0; row < scenarios.size(); ++row) {
    if (row > 0 && !scenarios[row].has_run()) continue;
    const auto add = [&](const Estimates& part, const std::string& until, const std::string& lp) {
      std::vector<std::string> cells = sweep.values(row);
      if (has_parts) cells.insert(cells.end(), {until, lp});
      csv.begin_scenario(sweep.name(row), cells);
      if (const double yes = 1; partial && until.empty() && lp.empty())
        csv.add({"", "partial"}, Estimate({&yes, 1}));
      for (std::size_t place = 0; place < part.names.size(); ++place)
        csv.add(part.names[place], part.values[place], row > 0 ? part.differences[place] : Estimate());
    };
    add(scenarios[row].whole, "", "");
    for (const auto& [until, part] : scenarios[row].windows) add(part, csv_cell(until), "");
    for (const auto& [lp, part] : scenarios[row].lps) add(part, "", std::to_string(static_cast<LpId>(lp)));
  }
}

}  // namespace

void write_figures(std::ostream& text, const Sweep& sweep, const std::vector<Breakdown>& scenarios) {
  sweep.varies() ? write_sweep(text, sweep, scenarios) : write_estimates(text, scenarios[0].whole);
}

void write_figures(Session& session, const Sweep& sweep, const std::vector<Breakdown>& scenarios) {
  write_figures(session.text(), sweep, scenarios);
  if (JsonWriter* json = session.json()) {
    write_results(*json, scenarios[0]);
    if (sweep.varies()) write_sweep(json->key("scenarios"), sweep, scenarios);
  }
  if (std::ostream* csv = session.csv())
    write_tidy_rows(*csv, sweep, scenarios, session.experiment().ledger().stopped_at.has_value());
}

}  // namespace simwarp::detail
