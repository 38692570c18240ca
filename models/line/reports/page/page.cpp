#include "models/line/reports/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ostream>
#include <set>
#include <simwarp/page.hpp>
#include <sstream>

#include "models/line/questions/differences.hpp"
#include "models/line/reports/page/plant_view.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/reports/reports.hpp"

namespace simwarp::line {

// The build makes these from the files in this folder.
extern const std::string_view plant_page_script, plant_page_style;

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

constexpr std::size_t most_bars = 36;

struct NamedDifference {
  std::string_view name;
  KeyEstimates difference;
};

/// The first, and those at both ends of each figure, so that every chart can show its own best. What chance
/// may explain counts as no difference.
void write_notable(JsonWriter& json, const std::vector<NamedDifference>& all) {
  std::vector<std::size_t> places(all.size());
  std::iota(places.begin(), places.end(), 0);
  const std::size_t at_each_end = std::min(most_bars, all.size());
  std::set<std::size_t> notable(places.begin(), places.begin() + static_cast<std::ptrdiff_t>(at_each_end));
  for (const KeyFigure figure : key_figures) {
    std::ranges::stable_sort(places, {}, [&](std::size_t place) {
      const Estimate& difference = all[place].difference[figure];
      return std::isnan(difference.mean())
                 ? std::pair(0.0, 0.0)
                 : std::pair(is_shown(difference) ? difference.mean() : 0, difference.mean());
    });
    for (std::size_t rank = 0; rank < at_each_end; ++rank)
      notable.insert({places[rank], places[all.size() - 1 - rank]});
  }
  json.begin_array();
  for (const std::size_t place : notable) {
    write_key_members(json.begin_object().member("name", all[place].name), all[place].difference);
    json.end_object();
  }
  json.end_array();
}

void write_differences(JsonWriter& json, const Findings& findings) {
  write_rows(json.key("difference_table"), difference_table(findings));
  std::vector<NamedDifference> all;
  for (const Alternative& each : std::span(findings.alternatives).subspan(1))
    all.push_back({each.name, Headline(findings, each).difference});
  write_notable(json.key("differences"), all);
}

void write_lever_view(JsonWriter& json, const Findings& findings) {
  write_rows(json.key("lever_table"), lever_table(findings));
  std::vector<NamedDifference> all;
  all.reserve(findings.levers.size());
  for (const LeverGain& lever : findings.levers) all.push_back({lever.name, lever.difference});
  write_notable(json.key("levers"), all);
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
  const std::size_t every = 1 + longest->values.size() / most_points;
  json.member("every", every).key("points").begin_array();
  std::map<std::string, std::size_t> points;
  for (std::size_t place = 0; place < findings.alternatives.size(); ++place) {
    const std::vector<std::string> values = findings.sweep.values(place);
    std::string series;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axis != along) series += (series.empty() ? "" : ", ") + axes[axis].name + '=' + values[axis];
    }
    if (points.size() == most_curves && !points.contains(series)) continue;
    if (points[series]++ % every != 0) continue;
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
  json.key("choices").begin_array();
  const std::vector<ChosenValue>& chosen = findings.subject().chosen;
  for (std::size_t field = 0; field < chosen.size(); ++field) {
    const std::vector<std::int64_t>& given = findings.search->given;
    const std::string today = given.empty() ? "none" : value_text({.value = given[field]});
    write_texts(json, std::vector{chosen[field].field(), today, value_text(chosen[field])});
  }
  json.end_array();
  if (findings.ranking) {
    json.member("ranking_count", findings.ranking->size()).key("ranking").begin_array();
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

void write_page_data(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                     std::string_view command, const Recording& recording) {
  const Plant& plant = *findings.plant;
  const Alternative& subject = findings.subject();
  std::ostringstream assumptions;
  write_preamble(assumptions, findings, runner.experiment().plan().options.seed);

  json.member("file", plant.file).member("command", command).member("subject", subject.name);
  json.member("has_scenarios", findings.has_scenarios())
      .member("assumptions", assumptions.view())
      .member("partial", runner.experiment().ledger().stopped_at.has_value());
  write_texts(json.key("warnings"), runner.details().warnings);
  write_answer(json, findings);
  if (const auto costed = name_of_costed(findings)) json.member("costed", *costed);
  if (subject.estimates.replications > 0) {
    const PlantEstimates estimates = findings.figures();
    write_point(json.key("headline"), findings, subject, "", "");
    json.member("per_scheduled_hour", estimates.at(estimates.last_totals(), "throughput_per_scheduled_hour"));
    json.member("p95", estimates.at(estimates.lead_time(), "p95"));
    json.member("delivery_time", estimates.at(estimates.delivery_time(), "mean"));
    write_plant_view(json, findings, runner, recording);
  }
}

}  // namespace

void watch_for_page(RunSettings& settings) {
  settings.histogram_bins = 48;
  settings.timeline_bins = 400;
}

Recording record_for_page(const Findings& findings, const ScenarioRunner& runner,
                          std::optional<Stretch> wanted) {
  Recording recording = runner.ask_first_rank([&] {
    const bool has_run = findings.subject().estimates.replications > 0 && runner.has_details() &&
                         !runner.experiment().ledger().stopped_at;
    return has_run ? plan_recording(*findings.plant, runner, stations_mapped(findings), wanted) : Recording();
  });
  record_first_run(recording, *findings.plant, runner);
  return recording;
}

void write_page(std::ostream& out, const Findings& findings, const ScenarioRunner& runner,
                std::string_view command, const Recording& recording) {
  write_html_page(out, fmt::format("{} - simwarp {}", findings.plant->file, command),
                  {plant_page_script, plant_page_style},
                  [&](JsonWriter& json) { write_page_data(json, findings, runner, command, recording); });
}

}  // namespace simwarp::line
