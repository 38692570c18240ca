#include <simwarp/experiments.hpp>

#include "models/line/input/all_stations.hpp"
#include "models/line/reports/report.hpp"
#include "models/line/reports/reports.hpp"

namespace simwarp::line {
namespace {

void write_chosen(JsonWriter& json, const std::vector<ChosenValue>& all) {
  json.begin_object();
  for (const ChosenValue& chosen : all) json.key(chosen.field()).setting(value_text(chosen));
  json.end_object();
}

void write_alternative(JsonWriter& json, const Findings& findings, std::size_t place) {
  const Alternative& alternative = findings.alternatives[place];
  const Estimates& estimates = alternative.estimates;
  json.begin_object().member("name", alternative.name).key("settings");
  if (findings.search) {
    write_chosen(json, alternative.chosen);
  } else {
    const std::vector<std::string> values = findings.sweep.values(place);
    const std::vector<std::string> fields = findings.sweep.settings();
    json.begin_object();
    for (std::size_t field = 0; field < values.size(); ++field) {
      if (!values[field].empty()) json.key(fields[field]).setting(values[field]);
    }
    json.end_object();
  }
  json.member("replications", estimates.replications);
  if (!estimates.deadlock.empty()) json.member("deadlock", estimates.deadlock);
  const Plant& plant = *alternative.plant;
  write_json(json.key("results"), plant, alternative.figures());
  if (place > 0) write_json(json.key("difference"), plant, alternative.differences(), Values::differences);
  json.end_object();
}

void write_gains(JsonWriter& json, const Findings& findings) {
  json.begin_array();
  for (const StationGain& gain : *findings.ranking) {
    json.begin_object().member("name", gain.station);
    json.member("gain_per_hour", gain.gain_per_hour).member("behind_first", gain.behind_first);
    json.member("separated_from_first", gain.is_separated).end_object();
  }
  json.end_array();
}

void write_lever_gains(JsonWriter& json, const Findings& findings) {
  json.begin_array();
  for (const LeverGain& lever : findings.levers) {
    json.begin_object().member("name", lever.name).member("change", lever.change);
    json.member("gain_per_hour", lever.gain_per_hour()).member("behind_first", lever.behind_first);
    json.member("separated_from_first", lever.is_separated);
    json.key("difference").begin_object();
    for (const KeyFigure figure : key_figures) json.member(name_of(figure), lever.difference[figure]);
    json.end_object().end_object();
  }
  json.end_array();
}

void write_search(JsonWriter& json, const Findings& findings) {
  write_chosen(json.key("best"), findings.subject().chosen);
  const SearchRecord& search = *findings.search;
  json.key("search").begin_object().member("runs", search.runs).member("candidates", search.candidates);
  json.member("separated", search.separated).end_object();
  json.key("trade_off").begin_array();
  for (const Alternative* point : trade_off(findings)) {
    const Headline headline(findings, *point);
    json.begin_object().member("name", point->name).member("stock", headline.stock);
    json.member("throughput_per_hour", headline.value[KeyFigure::throughput]);
    json.member("lead_time", headline.value[KeyFigure::lead_time]);
    json.member("long_run_cost", headline.cost).end_object();
  }
  json.end_array();
}

Estimate exactly(double value) { return Estimate({&value, 1}); }

void add_scheduled_shares(TidyCsv& csv, const Plant& plant, const PlantEstimates& estimates) {
  const AllStations stations(plant);
  for (std::size_t index = 0; !plant.shifts.empty() && index < plant.station_count(); ++index) {
    if (stations[index].details->shift.empty()) continue;
    for (const std::string_view state : scheduled_states) {
      csv.add({stations[index].name, std::string("of_scheduled_time.").append(state)},
              estimates.of_scheduled_time(index, state));
    }
  }
}

void add_tidy_figures(TidyCsv& csv, const Alternative& alternative) {
  const PlantEstimates estimates = alternative.figures();
  const auto values_of = [](const NamedGroup& named, const PlantEstimates& all) -> std::vector<Estimate> {
    if (!named.station) return {all.all(named.group).begin(), all.all(named.group).end()};
    const bool is_core = named.group.names.data() == all.station(0).names.data();
    return is_core ? all.of_station(*named.station) : all.more_estimates_of_station(*named.station);
  };
  const std::optional<PlantEstimates> all_differences =
      alternative.estimates.differences.empty() ? std::nullopt : std::optional(alternative.differences());
  const std::size_t days = labels_to_show(*alternative.plant, estimates, Topic::days).size();
  for_each_group(*alternative.plant, estimates, Groups::all, [&](const NamedGroup& named) {
    const FigureGroup& group = named.group;
    if (named.prefix == form_of(Topic::days).prefix && group.first >= estimates.row(Topic::days, days).first)
      return;
    const auto name_for = [&](std::string_view figure) {
      return FigureName{std::string(named.subject), std::string(named.prefix).append(figure)};
    };
    if (named.label != nullptr) {
      for (const auto& [given, number] : named.label->numbers) csv.add(name_for(given), exactly(number));
    }
    const std::vector<Estimate> values = values_of(named, estimates);
    const std::vector<Estimate> differences =
        all_differences ? values_of(named, *all_differences) : std::vector<Estimate>(values.size());
    for (std::size_t name = 0; name < group.names.size(); ++name)
      csv.add(name_for(group.names[name]), values[name], differences[name]);
  });
  add_scheduled_shares(csv, *alternative.plant, estimates);
}

}  // namespace

void write_findings(JsonWriter& json, const Findings& findings) {
  write_json(json.key("results"), *findings.plant, findings.figures());
  json.member("replications", findings.subject().estimates.replications);
  write_times_read(json.key("times"), *findings.plant);
  if (!findings.assigned.empty()) {
    json.key("set").begin_object();
    for (const auto& [field, value] : findings.assigned) json.key(field).setting(value);
    json.end_object();
  }
  if (findings.ranking) {
    write_gains(json.key("ranking"), findings);
    write_lever_gains(json.key("levers"), findings);
  }
  if (findings.search) write_search(json, findings);
  if (findings.search || findings.has_scenarios()) {
    json.key("scenarios").begin_array();
    for (std::size_t place = 0; place < findings.alternatives.size(); ++place) {
      if (findings.alternatives[place].has_run()) write_alternative(json, findings, place);
    }
    json.end_array();
  }
  json.key("conclusions").begin_array();
  for (const std::string& sentence : findings.conclusions) json.value(sentence);
  json.end_array();
}

void write_tidy_findings(std::ostream& out, const Findings& findings, bool partial) {
  TidyCsv csv(out, findings.sweep.settings());
  for (std::size_t place = 0; place < findings.alternatives.size(); ++place) {
    const Alternative& alternative = findings.alternatives[place];
    if (place > 0 && !alternative.has_run()) continue;
    csv.begin_scenario(alternative.name, findings.sweep.values(place));
    if (partial) csv.add({"", "partial"}, exactly(1));
    for (const ChosenValue& chosen : alternative.chosen) {
      csv.add({chosen.owner, chosen.key},
              chosen.value == unlimited ? Estimate() : exactly(static_cast<double>(chosen.value)));
    }
    if (!alternative.estimates.deadlock.empty()) csv.add({"", "deadlock"}, exactly(1));
    if (alternative.estimates.replications > 0) add_tidy_figures(csv, alternative);
  }
  if (!findings.ranking) return;
  for (const StationGain& gain : *findings.ranking) {
    csv.add({gain.station, "gain_per_hour"}, gain.gain_per_hour);
  }
  for (const LeverGain& lever : findings.levers) {
    csv.add({lever.name, "lever.gain_per_hour"}, lever.gain_per_hour());
    for (const KeyFigure figure : std::span(key_figures).subspan(1))
      csv.add({lever.name, std::string("lever.").append(name_of(figure))}, lever.difference[figure]);
  }
}

}  // namespace simwarp::line
