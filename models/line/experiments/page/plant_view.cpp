#include "models/line/experiments/page/plant_view.hpp"

#include <algorithm>

#include "models/line/experiments/differences.hpp"
#include "models/line/experiments/page/flow_view.hpp"
#include "models/line/experiments/page/topics_view.hpp"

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
    const PlantEstimates estimates = findings.figures_of(each);
    const std::vector<std::size_t> worst = least_waiting(plant, estimates, most_drawn);
    const FlowView view(plant, estimates);
    json.begin_object().member("name", each.name).member("station_count", plant.stations.size());
    json.member("marked", plant.stations[worst.front()].name);
    view.write(json.key("flow"), view.stations_around(worst));
    write_orders_view(json, plant, estimates);
    json.end_object();
  }
  json.end_array();
}

void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                      std::optional<Stretch> gantt) {
  const Plant& plant = *findings.plant;
  const PlantEstimates estimates = findings.figures(findings.subject().estimates.values);
  std::vector<std::size_t> worst = least_waiting(plant, estimates, most_listed);
  const FlowView view(plant, estimates);
  json.member("station_count", plant.stations.size()).key("stations").begin_array();
  for (const std::size_t station : worst) {
    view.write_facts(json.begin_object(), station);
    json.end_object();
  }
  json.end_array();

  const std::optional<std::size_t> bottleneck = bottleneck_in(findings);
  if (bottleneck) worst.insert(worst.begin(), *bottleneck);
  json.member("marked", plant.stations[worst.front()].name).member("has_bottleneck", bottleneck.has_value());
  const std::vector<std::uint32_t> drawn = view.stations_around(worst);
  view.write(json.key("flow"), drawn);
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
  if (!runner.experiment().ledger().stopped_at) write_gantt(json.key("gantt"), plant, runner, drawn, gantt);
}

}  // namespace simwarp::line
