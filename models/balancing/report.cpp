#include "models/balancing/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <simwarp/page.hpp>
#include <sstream>

#include "models/tables/text.hpp"

namespace simwarp::balancing {

extern const std::string_view page_script;  // the build makes it from page.js

namespace {

using Rows = std::vector<std::vector<std::string>>;

double seconds_of(Ticks span) { return static_cast<double>(span) / tables::second; }
std::string ticks_text(Ticks span) { return in_seconds(static_cast<double>(span)); }
std::string rounded_text(double span) {
  return fmt::format("{:.{}f}", span / tables::second, span < 1e7 ? 2 : 1);
}
Ticks work_of(const Problem& problem) { return std::reduce(problem.times.begin(), problem.times.end()); }

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// The share of the stations' takts that is work.
double efficiency_of(const Answer& answer, const Problem& problem) {
  return static_cast<double>(work_of(problem)) / (answer.takt() * stations_in(answer.recommended()));
}

/// How much of the answer a perfect search might still save.
double gap_of(const Balances& balances) {
  return static_cast<double>(balances.value - balances.lower_bound) / static_cast<double>(balances.value);
}

std::string verdict_of(const Answer& answer) {
  const Balances& balances = answer.balances;
  const std::string found = answer.goal.takt
                                ? fmt::format("{} for a takt of {} s", counted(balances.value, "station"),
                                              in_seconds(answer.takt()))
                                : fmt::format("A takt of {} s for {}", ticks_text(balances.value),
                                              counted(*answer.goal.stations, "station"));
  if (balances.is_proven()) return found + ": proven best.";
  const auto amount = [&](std::int64_t value) {
    return answer.goal.takt ? counted(value, "station") : ticks_text(value) + " s";
  };
  return fmt::format(
      "{}: not proven best.\nNo balance has less than {}, so a longer --time-limit could save at most {} "
      "({:.2g}%).",
      found, amount(balances.lower_bound), amount(balances.value - balances.lower_bound),
      100 * gap_of(balances));
}

void write_stations(std::ostream& out, const Answer& answer, const Problem& problem) {
  const TaskList& list = answer.list;
  const auto stations = list.by_station(answer.recommended());
  const std::vector<Ticks> loads = loads_of(problem, answer.recommended());
  Rows rows{{"station", "load (s)", "of takt"}};
  const bool varies = list.varies();
  if (varies) rows[0].emplace_back("sd (s)");
  for (const std::string& product : list.products) rows[0].push_back(tables::printable(product) + " (s)");
  for (std::size_t station = 0; station < stations.size(); ++station) {
    std::vector row{std::to_string(station + 1), ticks_text(loads[station]),
                    fmt::format("{:.1f}%", 100 * static_cast<double>(loads[station]) / answer.takt())};
    if (varies) row.push_back(rounded_text(std::sqrt(list.time_of(stations[station]).variance)));
    for (std::size_t product = 0; product < list.products.size(); ++product)
      row.push_back(rounded_text(list.time_of(stations[station], product).mean));
    rows.push_back(std::move(row));
  }
  // The tasks come last and are not padded, as one station may have hundreds.
  std::stringstream table;
  write_table(table, rows);
  std::string text;
  for (std::size_t row = 0; std::getline(table, text); ++row)
    out << text << "  " << (row == 0 ? "tasks" : names_of(list, stations[row - 1])) << '\n';
}

void write_candidates(std::ostream& out, const Answer& answer, const Problem& problem) {
  const Comparison& comparison = answer.comparison;
  Rows rows{{"balance", "aim", "longest load (s)", "per hour", "difference", "lead time (s)"}};
  std::vector<std::string> rivals;
  for (std::size_t index = 0; index < comparison.performances.size(); ++index) {
    const Performance& performance = comparison.performances[index];
    const Candidate& candidate = answer.balances.candidates[index];
    const bool is_recommended = index == comparison.recommended;
    rows.push_back({std::to_string(index + 1), candidate.aim,
                    ticks_text(longest_load(problem, candidate.assignment)),
                    to_text(performance.throughput_per_hour),
                    is_recommended ? "" : to_text(performance.difference), to_text(performance.lead_time)});
    if (!is_recommended && !performance.difference.differs_from_zero()) rivals.push_back(rows.back()[0]);
  }
  write_table(out, rows, 2);
  out << fmt::format("\nBalance {} makes most, and is recommended.", comparison.recommended + 1);
  if (!rivals.empty()) {
    out << fmt::format(" The runs cannot separate it from {}.",
                       tables::list_of(std::vector<std::string_view>(rivals.begin(), rivals.end())));
  }
  out << "\n\n";
}

std::string coupling_of(const LineSettings& settings) {
  if (settings.coupling.is_paced) return "as a paced line";
  if (settings.coupling.buffer == tables::unlimited) return "with unlimited room between stations";
  return fmt::format("with {} between stations", counted(settings.coupling.buffer, "buffer place"));
}

void write_rate(std::ostream& out, const Answer& answer) {
  const Performance& performance = answer.comparison.performances[answer.comparison.recommended];
  const Estimate& rate = performance.throughput_per_hour;
  if (rate.count() == 0) return;
  out << fmt::format("Simulated {}, it makes {} an hour, with a lead time of {} s.\n",
                     coupling_of(answer.settings), to_text(rate), to_text(performance.lead_time));
  const double wanted = tables::hour / answer.takt();
  if (answer.goal.takt && answer.list.varies() &&
      rate.mean() + (rate.count() > 1 ? rate.ci95() : 0) < wanted) {
    out << fmt::format(
        "That is short of the takt's {:.4g} an hour, as {}.\n", wanted,
        answer.settings.coupling.is_paced
            ? "a station that overruns stops the line.\nTry a shorter --takt"
            : "varying times block and starve the stations.\nTry a larger --buffer or a shorter --takt");
  }
}

void write_stations(JsonWriter& json, const TaskList& list, const Problem& problem,
                    const Assignment& assignment) {
  const auto stations = list.by_station(assignment);
  const std::vector<Ticks> loads = loads_of(problem, assignment);
  json.key("longest_load").value(seconds_of(std::ranges::max(loads)));
  json.key("stations").begin_array();
  for (std::size_t station = 0; station < stations.size(); ++station) {
    json.begin_object().member("name", station_name(station)).member("load", seconds_of(loads[station]));
    json.member("sd", std::sqrt(list.time_of(stations[station]).variance) / tables::second);
    json.key("product_loads").begin_object();
    for (std::size_t product = 0; product < list.products.size(); ++product)
      json.member(list.products[product], list.time_of(stations[station], product).mean / tables::second);
    json.end_object().key("tasks").begin_array();
    for (const TaskId task : stations[station]) json.value(list.tasks[task].name);
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace

void write_text(std::ostream& out, const Answer& answer) {
  const Problem problem = answer.list.problem();
  out << verdict_of(answer) << '\n';
  out << fmt::format("{} with {} s of work{}; efficiency {:.1f}%.\n\n",
                     counted(std::ssize(problem.times), "task"), ticks_text(work_of(problem)),
                     answer.list.varies() ? " on average" : "", 100 * efficiency_of(answer, problem));
  const auto was_run = [](const Performance& each) { return each.throughput_per_hour.count() > 0; };
  if (std::ranges::count_if(answer.comparison.performances, was_run) > 1)
    write_candidates(out, answer, problem);
  write_stations(out, answer, problem);
  out << '\n';
  write_rate(out, answer);
  out << '\n';
}

void write_json(JsonWriter& json, const Answer& answer) {
  const Problem problem = answer.list.problem();
  const Balances& balances = answer.balances;
  json.key("balance").begin_object().member("minimized", answer.goal.takt ? "stations" : "takt");
  json.member("station_count", stations_in(answer.recommended()))
      .member("takt", answer.takt() / tables::second);
  json.member("proven", balances.is_proven()).key("lower_bound");
  answer.goal.takt ? json.value(balances.lower_bound) : json.value(seconds_of(balances.lower_bound));
  json.member("gap", gap_of(balances)).member("task_count", problem.times.size());
  json.member("work", seconds_of(work_of(problem))).member("efficiency", efficiency_of(answer, problem));
  json.key("mix").begin_object();
  for (std::size_t product = 0; product < answer.list.products.size(); ++product)
    json.member(answer.list.products[product], answer.list.shares[product]);
  json.end_object().member("recommended", balance_name(answer.comparison.recommended));
  write_stations(json, answer.list, problem, answer.recommended());
  json.end_object();

  json.key("candidates").begin_array();
  for (std::size_t index = 0; index < balances.candidates.size(); ++index) {
    const Performance& performance = answer.comparison.performances[index];
    json.begin_object().member("name", balance_name(index)).member("aim", balances.candidates[index].aim);
    json.member("throughput_per_hour", performance.throughput_per_hour);
    json.member("difference", performance.difference).member("lead_time", performance.lead_time);
    json.member("wip", performance.wip);
    write_stations(json, answer.list, problem, balances.candidates[index].assignment);
    json.end_object();
  }
  json.end_array();
}

void write_page(std::ostream& out, const Answer& answer, std::string_view file, bool partial) {
  std::stringstream sentences;
  write_rate(sentences << verdict_of(answer) << '\n', answer);
  const PageCode code{
      page_script, "#loads td:last-child, #loads th:last-child { text-align: left; white-space: normal; }"};
  write_html_page(out, fmt::format("{} - simwarp balance", file), code, [&](JsonWriter& json) {
    write_json(json.member("file", file).member("partial", partial), answer);
    json.key("conclusions").begin_array();
    for (std::string sentence; std::getline(sentences, sentence);) json.value(sentence);
    json.end_array().key("task_times").begin_array();
    const Problem problem = answer.list.problem();
    for (std::size_t task = 0; task < problem.times.size(); ++task)
      json.begin_array()
          .value(answer.list.tasks[task].name)
          .value(seconds_of(problem.times[task]))
          .end_array();
    json.end_array();
  });
}

void write_figures_csv(std::ostream& out, const Answer& answer) {
  TidyCsv csv(out);
  for (std::size_t index = 0; index < answer.comparison.performances.size(); ++index) {
    const Performance& performance = answer.comparison.performances[index];
    csv.begin_scenario(balance_name(index));
    csv.add({"", "throughput_per_hour"}, performance.throughput_per_hour, performance.difference);
    csv.add({"", "lead_time.mean"}, performance.lead_time);
    csv.add({"", "wip"}, performance.wip);
  }
}

void write_assignment_csv(std::ostream& out, const Answer& answer) {
  const Problem problem = answer.list.problem();
  const auto stations = answer.list.by_station(answer.recommended());
  out << "station,task,time (s)\n";
  for (std::size_t station = 0; station < stations.size(); ++station) {
    for (const TaskId task : stations[station]) {
      out << fmt::format("{},{},{}\n", station + 1, csv_cell(answer.list.tasks[task].name),
                         ticks_text(problem.times[task]));
    }
  }
}

}  // namespace simwarp::balancing
