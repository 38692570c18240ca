#include "models/line/reports/page/page.hpp"

#include <algorithm>
#include <map>
#include <ostream>
#include <sstream>

#include "models/line/reports/page/plant_view.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/reports/reports.hpp"

namespace simwarp::line {
namespace {

template <class Texts>
void write_texts(JsonWriter& json, const Texts& texts) {
  json.begin_array();
  for (const auto& text : texts) json.value(text);
  json.end_array();
}

void write_rows(JsonWriter& json, const TextTable& rows) {
  constexpr std::size_t most_rows = 1000;
  json.begin_object().member("count", rows.size() - 1).key("rows").begin_array();
  for (const auto& row : std::span(rows).first(std::min(rows.size(), most_rows + 1))) write_texts(json, row);
  json.end_array().end_object();
}

void write_key_members(JsonWriter& json, const KeyEstimates& estimates) {
  for (const KeyFigure figure : key_figures)
    json.member(figure == KeyFigure::throughput ? "throughput" : name_of(figure), estimates[figure]);
}

void write_point(JsonWriter& json, const Findings& findings, const Alternative& alternative,
                 std::string_view series, std::string_view label) {
  const Headline headline(findings, alternative);
  json.begin_object().member("series", series).member("label", label).member("stock", headline.stock);
  write_key_members(json, headline.value);
  json.member("cost", headline.cost).end_object();
}

void write_named(JsonWriter& json, std::string_view name, const KeyEstimates& estimates) {
  write_key_members(json.begin_object().member("name", name), estimates);
  json.end_object();
}

constexpr std::size_t most_bars = 36;

void write_differences(JsonWriter& json, const Findings& findings) {
  write_rows(json.key("difference_table"), difference_table(findings));
  json.key("differences").begin_array();
  for (const Alternative& each :
       std::span(findings.alternatives).subspan(1, std::min(findings.alternatives.size() - 1, most_bars)))
    write_named(json, each.name, Headline(findings, each).difference);
  json.end_array();
}

void write_lever_view(JsonWriter& json, const Findings& findings) {
  write_rows(json.key("lever_table"), lever_table(findings));
  json.key("levers").begin_array();
  for (const LeverGain& lever : std::span(findings.levers).first(std::min(findings.levers.size(), most_bars)))
    write_named(json, lever.name, lever.difference);
  json.end_array();
}

/// Along the axis with the most values, with a curve for each of the first combinations of the others.
void write_sweep_curves(JsonWriter& json, const Findings& findings) {
  constexpr std::size_t most_curves = 8;
  constexpr std::size_t most_points = 2000;
  const std::vector<Axis>& axes = findings.sweep.axes();
  const auto longest = std::max_element(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
    return a.values.size() < b.values.size();
  });
  const auto along = static_cast<std::size_t>(longest - axes.begin());
  json.begin_object()
      .member("axis", longest->name)
      .member("series_count", findings.sweep.size() / longest->values.size());
  json.key("points").begin_array();
  std::map<std::string, std::size_t> points;
  for (std::size_t place = 0; place < findings.alternatives.size(); ++place) {
    const std::vector<std::string> values = findings.sweep.values(place);
    std::string series;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axis != along) series += (series.empty() ? "" : ", ") + axes[axis].name + '=' + values[axis];
    }
    if (points.size() == most_curves && !points.contains(series)) continue;
    if (points[series]++ % (1 + longest->values.size() / most_points) != 0) continue;
    write_point(json, findings, findings.alternatives[place], series, values[along]);
  }
  json.end_array().end_object();
}

void write_trade_off(JsonWriter& json, const Findings& findings) {
  const auto stock = findings.search->stock;
  json.begin_object().member(
      "axis", stock ? findings.plant->stocks[*stock].name + " on hand" : "products in the line (wip)");
  json.member("by_stock", true).key("points").begin_array();
  for (const Alternative* point : trade_off(findings)) write_point(json, findings, *point, "", point->name);
  json.end_array().end_object();
}

void write_answer(JsonWriter& json, const Findings& findings) {
  write_texts(json.key("conclusions"), findings.conclusions);
  json.key("best").begin_array();
  for (const ChosenValue& chosen : findings.subject().chosen)
    write_texts(json, std::vector{chosen.field(), value_text(chosen)});
  json.end_array();
  if (findings.ranking) {
    json.key("ranking").begin_array();
    for (const StationGain& gain :
         std::span(*findings.ranking).first(std::min(findings.ranking->size(), most_bars))) {
      json.begin_object().member("name", gain.station);
      json.member("throughput", gain.gain_per_hour).end_object();
    }
    json.end_array();
  }
  if (!findings.levers.empty()) write_lever_view(json, findings);
  if (!findings.search && !findings.has_scenarios()) return;
  write_rows(json.key("comparison"), comparison_table(findings));
  if (findings.search) {
    write_trade_off(json.key("curves"), findings);
  } else if (findings.compares_files) {
    write_other_flows(json.key("other_flows"), findings);
  } else if (findings.sweep.design() == nullptr) {
    write_sweep_curves(json.key("curves"), findings);
  }
  if (!findings.search && findings.alternatives.size() > 1 && findings.subject().estimates.replications > 0)
    write_differences(json, findings);
}

}  // namespace

void watch_for_page(RunSettings& settings) {
  settings.histogram_bins = 48;
  settings.timeline_bins = 400;
}

Gantt gantt_for_page(const Findings& findings, const ScenarioRunner& runner, std::optional<Stretch> wanted) {
  Gantt gantt = runner.ask_first_rank([&] {
    const bool has_chart = findings.subject().estimates.replications > 0 && runner.has_details() &&
                           !runner.experiment().ledger().stopped_at;
    return has_chart ? plan_gantt(*findings.plant, runner, stations_drawn(findings), wanted) : Gantt();
  });
  record_gantt(gantt, *findings.plant, runner);
  return gantt;
}

void write_page(std::ostream& out, const Findings& findings, const ScenarioRunner& runner,
                std::string_view command, const Gantt& gantt) {
  const Plant& plant = *findings.plant;
  const Alternative& subject = findings.subject();
  std::ostringstream assumptions;
  write_preamble(assumptions, findings, runner.experiment().plan().options.seed);

  JsonWriter json(out << page_before_data);
  json.begin_object().member("file", plant.file).member("command", command).member("subject", subject.name);
  json.member("has_scenarios", findings.has_scenarios())
      .member("assumptions", assumptions.view())
      .member("partial", runner.experiment().ledger().stopped_at.has_value());
  write_texts(json.key("warnings"), runner.details().warnings);
  write_answer(json, findings);
  if (const auto costed = costed_stock(findings)) json.member("costed", plant.stocks[*costed].name);
  if (subject.estimates.replications > 0) {
    const PlantEstimates estimates = findings.figures();
    write_point(json.key("headline"), findings, subject, "", "");
    json.member("per_scheduled_hour", estimates.at(estimates.last_totals(), "throughput_per_scheduled_hour"));
    json.member("p95", estimates.at(estimates.lead_time(), "p95"));
    json.member("delivery_time", estimates.at(estimates.delivery_time(), "mean"));
    write_plant_view(json, findings, runner, gantt);
  }
  json.end_object();
  out << page_after_data;
}

}  // namespace simwarp::line
