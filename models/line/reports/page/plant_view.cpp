#include "models/line/reports/page/plant_view.hpp"

#include <algorithm>

#include "models/line/questions/differences.hpp"
#include "models/line/reports/page/flow_view.hpp"
#include "models/line/reports/page/topics_view.hpp"

namespace simwarp::line {
namespace {

constexpr std::size_t most_listed = 20'000;

void write_series(JsonWriter& json, const std::vector<double>& values) {
  json.begin_array();
  for (const double value : values) json.value(rounded_for_page(value));
  json.end_array();
}

void write_timeline(JsonWriter& json, const Plant& plant, const Timeline& timeline) {
  constexpr std::size_t most_stocks = 7;
  json.begin_object().member("width", timeline.width).member("warmup", plant.warmup / second);
  write_series(json.key("wip"), timeline.wip);
  json.key("stocks").begin_array();
  for (std::size_t stock = 0; stock < std::min(timeline.on_hand.size(), most_stocks); ++stock) {
    write_series(json.begin_object().member("name", plant.stocks[stock].name).key("values"),
                 timeline.on_hand[stock]);
    json.end_object();
  }
  json.end_array().end_object();
}

/// The station of the best lever, if that gains beyond doubt.
std::optional<std::size_t> bottleneck_in(const Findings& findings) {
  if (findings.levers.empty()) return {};
  const LeverGain& best = findings.levers.front();
  return best.gain_per_hour().mean() > 0 && is_shown(best.gain_per_hour()) ? best.station : std::nullopt;
}

}  // namespace

void write_other_flows(JsonWriter& json, const Findings& findings) {
  constexpr std::size_t most_flows = 7;
  json.begin_array();
  for (const Alternative& each :
       std::span(findings.alternatives).subspan(1, std::min(findings.alternatives.size() - 1, most_flows))) {
    if (each.estimates.replications == 0) continue;
    const Plant& plant = *each.plant;
    const PlantEstimates estimates = each.figures();
    const std::vector<std::size_t> worst = least_waiting(plant, estimates, most_drawn);
    const FlowView view(plant, estimates);
    json.begin_object().member("name", each.name).member("station_count", plant.station_count());
    json.member("marked", view.name_of(worst.front()));
    view.write(json.key("flow"), view.stations_around(worst));
    write_orders_view(json, plant, estimates);
    json.end_object();
  }
  json.end_array();
}

std::vector<std::uint32_t> stations_drawn(const Findings& findings) {
  const PlantEstimates estimates = findings.figures();
  std::vector<std::size_t> worst = least_waiting(*findings.plant, estimates, most_drawn);
  if (const std::optional<std::size_t> bottleneck = bottleneck_in(findings))
    worst.insert(worst.begin(), *bottleneck);
  return FlowView(*findings.plant, estimates).stations_around(worst);
}

void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                      const Gantt& gantt) {
  const Plant& plant = *findings.plant;
  const PlantEstimates estimates = findings.figures();
  const std::vector<std::size_t> worst = least_waiting(plant, estimates, most_listed);
  FlowView view(plant, estimates);
  view.write_list(json.member("station_count", plant.station_count()).key("stations"), worst);

  const std::optional<std::size_t> bottleneck = bottleneck_in(findings);
  json.member("marked", view.name_of(bottleneck.value_or(worst.front())))
      .member("has_bottleneck", bottleneck.has_value());
  view.write(json.key("flow"), stations_drawn(findings));
  write_topics_view(json, plant, estimates);

  const Figures& details = runner.details();
  if (!runner.has_details()) return;
  json.key("histogram")
      .begin_object()
      .member("start", details.histogram.start)
      .member("width", details.histogram.width);
  write_series(json.key("counts"), details.histogram.counts);
  json.end_object();
  write_timeline(json.key("timeline"), plant, details.timeline);
  if (gantt.stretch.to > 0) write_gantt(json.key("gantt"), plant, gantt);
}

}  // namespace simwarp::line
