#include <simwarp/experiments.hpp>

#include "models/line/experiments/reports.hpp"
#include "models/line/report/report.hpp"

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
    json.begin_object();
    for (std::size_t axis = 0; axis < values.size(); ++axis)
      json.key(findings.sweep.axes()[axis].name).setting(values[axis]);
    json.end_object();
  }
  json.member("replications", estimates.replications);
  if (!estimates.deadlock.empty()) json.member("deadlock", estimates.deadlock);
  write_json(json.key("results"), *findings.plant, findings.figures(estimates.values));
  if (place > 0) write_json(json.key("difference"), *findings.plant, findings.figures(estimates.differences));
  json.end_object();
}

void write_gains(JsonWriter& json, const Findings& findings) {
  json.begin_array();
  for (const StationGain& gain : *findings.ranking) {
    json.begin_object().member("name", findings.plant->stations[gain.station].name);
    json.member("gain_per_hour", gain.gain_per_hour).member("behind_first", gain.behind_first);
    json.member("separated_from_first", gain.behind_first.differs_from_zero()).end_object();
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
    json.member("throughput_per_hour", headline.throughput).member("lead_time", headline.lead_time);
    json.member("long_run_cost", headline.cost).end_object();
  }
  json.end_array();
}

void add_tidy_figures(TidyCsv& csv, const Findings& findings, const Estimates& estimates) {
  const Plant& plant = *findings.plant;
  const PlantEstimates places = findings.figures(estimates.values);
  const auto add_values = [&](const std::string& subject, const std::string& prefix, FigureGroup group,
                              std::span<const Estimate> values) {
    for (std::size_t name = 0; name < group.names.size(); ++name) {
      csv.add({subject, prefix + std::string(group.names[name])}, values[name],
              estimates.differences.empty() ? Estimate() : estimates.differences[group.first + name]);
    }
  };
  const auto add = [&](const std::string& subject, const std::string& prefix, FigureGroup group) {
    add_values(subject, prefix, group, places.all(group));
  };
  add("", "", places.totals());
  add("", "lead_time.", places.lead_time());
  add("", "balance.", places.balance());
  for (std::size_t index = 0; index < plant.stations.size(); ++index)
    add_values(plant.stations[index].name, "", places.station(index), places.of_station(index));
  for (std::size_t index = 0; index < plant.stocks.size(); ++index)
    add(plant.stocks[index].name, "", places.stock(index));
  for (std::size_t index = 0; index < plant.crews.size(); ++index)
    add(plant.crews[index].name, "crew.", places.crew(index));
  for (std::size_t index = 0; index < plant.products.size(); ++index) {
    add(plant.products[index].name, "product.", places.product(index));
    add(plant.products[index].name, "product.lead_time.", places.product_lead_time(index));
  }
}

Estimate exactly(double value) { return Estimate({&value, 1}); }

}  // namespace

void write_findings(JsonWriter& json, const Findings& findings) {
  write_json(json.key("results"), *findings.plant, findings.figures(findings.subject().estimates.values));
  json.member("replications", findings.subject().estimates.replications);
  if (findings.ranking) write_gains(json.key("ranking"), findings);
  if (findings.search) write_search(json, findings);
  if (findings.search || !findings.sweep.axes().empty()) {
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
    if (alternative.estimates.replications > 0) add_tidy_figures(csv, findings, alternative.estimates);
  }
  if (!findings.ranking) return;
  for (const StationGain& gain : *findings.ranking) {
    csv.add({findings.plant->stations[gain.station].name, "gain_per_hour"}, gain.gain_per_hour);
  }
}

}  // namespace simwarp::line
