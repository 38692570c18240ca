#include "models/line/experiments/page/page.hpp"

#include <algorithm>
#include <map>
#include <ostream>
#include <sstream>

#include "models/line/experiments/page/plant_view.hpp"
#include "models/line/experiments/reports.hpp"
#include "models/line/report/report.hpp"

namespace simwarp::line {
namespace {

template <class Texts>
void write_texts(JsonWriter& json, const Texts& texts) {
  json.begin_array();
  for (const auto& text : texts) json.value(text);
  json.end_array();
}

void write_point(JsonWriter& json, const Findings& findings, const Alternative& alternative,
                 std::string_view series, std::string_view label) {
  const Headline headline(findings, alternative);
  json.begin_object().member("series", series).member("label", label).member("stock", headline.stock);
  json.member("throughput", headline.throughput).member("wip", headline.wip);
  json.member("lead_time", headline.lead_time).member("cost", headline.cost).end_object();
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
  constexpr std::size_t most_rows = 1000;
  write_texts(json.key("conclusions"), findings.conclusions);
  json.key("best").begin_array();
  for (const ChosenValue& chosen : findings.subject().chosen)
    write_texts(json, std::vector{chosen.field(), value_text(chosen)});
  json.end_array();
  if (findings.ranking) {
    json.key("ranking").begin_array();
    for (const StationGain& gain : *findings.ranking) {
      json.begin_object()
          .member("name", findings.plant->stations[gain.station].name)
          .member("gain", gain.gain_per_hour)
          .end_object();
    }
    json.end_array();
  }
  if (!findings.search && findings.sweep.axes().empty()) return;
  findings.search ? write_trade_off(json.key("curves"), findings)
                  : write_sweep_curves(json.key("curves"), findings);
  const auto rows = comparison_table(findings);
  json.member("scenario_count", rows.size() - 1).key("comparison").begin_array();
  for (const auto& row : std::span(rows).first(std::min(rows.size(), most_rows + 1))) write_texts(json, row);
  json.end_array();
}

}  // namespace

void watch_for_page(RunSettings& settings) {
  settings.histogram_bins = 48;
  settings.timeline_bins = 400;
}

void write_page(std::ostream& out, const Findings& findings, const ScenarioRunner& runner,
                std::string_view command) {
  const Plant& plant = *findings.plant;
  const Alternative& subject = findings.subject();
  std::ostringstream assumptions;
  write_assumptions(assumptions, plant, runner.experiment().plan().options.seed, replications_of(findings));

  JsonWriter json(out << page_before_data);
  json.begin_object().member("file", plant.file).member("command", command).member("subject", subject.name);
  json.member("assumptions", assumptions.view())
      .member("partial", runner.experiment().ledger().stopped_at.has_value());
  write_texts(json.key("warnings"), runner.details().warnings);
  write_answer(json, findings);
  if (const auto costed = costed_stock(findings)) json.member("costed", plant.stocks[*costed].name);
  if (subject.estimates.replications > 0) {
    const PlantEstimates estimates = findings.figures(subject.estimates.values);
    write_point(json.key("headline"), findings, subject, "", "");
    json.member("p95", estimates.at(estimates.lead_time(), "p95"));
    write_plant_view(json, findings, runner);
  }
  json.end_object();
  out << page_after_data;
}

}  // namespace simwarp::line
