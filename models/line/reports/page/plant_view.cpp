#include "models/line/reports/page/plant_view.hpp"

#include <algorithm>
#include <set>

#include "models/line/questions/differences.hpp"
#include "models/line/reports/page/flow_view.hpp"
#include "models/line/reports/page/recording_view.hpp"
#include "models/line/reports/page/topics_view.hpp"

namespace simwarp::line {
namespace {

constexpr std::size_t most_listed = 20'000;

void write_series(JsonWriter& json, const std::vector<double>& values) {
  json.begin_array();
  for (const double value : values) json.value(rounded_for_page(value));
  json.end_array();
}

void write_timeline(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates,
                    const Timeline& timeline) {
  constexpr std::size_t most_stocks = 24;
  const auto backlog = [&](std::size_t stock) {
    return estimates.at(estimates.stock(stock), "backlog").mean();
  };
  json.begin_object().member("width", timeline.width).member("warmup", plant.warmup / second);
  write_series(json.key("wip"), timeline.wip);
  json.key("stocks").begin_array();
  for (const std::size_t stock : heaviest_rows(timeline.on_hand.size(), most_stocks, backlog)) {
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

std::vector<std::size_t> centres_of_map(std::vector<std::size_t> worst,
                                        std::optional<std::size_t> bottleneck) {
  if (bottleneck) worst.insert(worst.begin(), *bottleneck);
  return worst;
}

/// "stations" has the facts of the `most` worst, and then of the others on the map.
void write_stations(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, std::size_t most,
                    std::optional<std::size_t> bottleneck) {
  std::vector<std::size_t> listed = least_waiting(plant, estimates, most);
  FlowView view(plant, estimates);
  const std::vector<std::uint32_t> mapped = view.stations_around(centres_of_map(listed, bottleneck));
  const std::set<std::size_t> worst(listed.begin(), listed.end());
  std::ranges::copy_if(mapped, std::back_inserter(listed),
                       [&](std::size_t each) { return !worst.contains(each); });
  view.write_list(json.member("station_count", plant.station_count()).key("stations"), listed);
  json.member("marked", bottleneck.value_or(listed.front())).member("has_bottleneck", bottleneck.has_value());
  view.write(json.key("flow"), mapped);
}

}  // namespace

void write_other_flows(JsonWriter& json, const Findings& findings) {
  constexpr std::size_t most_flows = 7;
  json.begin_array();
  for (const Alternative& each :
       std::span(findings.alternatives).subspan(1, std::min(findings.alternatives.size() - 1, most_flows))) {
    if (each.estimates.replications == 0) continue;
    const PlantEstimates estimates = each.figures();
    write_stations(json.begin_object().member("name", each.name), *each.plant, estimates, most_mapped, {});
    write_orders_view(json, *each.plant, estimates);
    json.end_object();
  }
  json.end_array();
}

std::vector<std::uint32_t> stations_mapped(const Findings& findings) {
  const PlantEstimates estimates = findings.figures();
  return FlowView(*findings.plant, estimates)
      .stations_around(
          centres_of_map(least_waiting(*findings.plant, estimates, most_listed), bottleneck_in(findings)));
}

void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                      const Recording& recording) {
  const Plant& plant = *findings.plant;
  const PlantEstimates estimates = findings.figures();
  write_stations(json, plant, estimates, most_listed, bottleneck_in(findings));
  write_topics_view(json, plant, estimates);

  const Figures& details = runner.details();
  if (!runner.has_details()) return;
  json.key("histogram")
      .begin_object()
      .member("start", details.histogram.start)
      .member("width", details.histogram.width);
  write_series(json.key("counts"), details.histogram.counts);
  json.end_object();
  write_timeline(json.key("timeline"), plant, estimates, details.timeline);
  if (recording.stretch.to > 0) write_recording(json.key("recording"), plant, recording);
}

}  // namespace simwarp::line
