#include "models/line/experiments/page/plant_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "models/line/experiments/differences.hpp"
#include "models/line/layout/flow.hpp"
#include "models/line/report/estimates.hpp"

namespace simwarp::line {
namespace {

constexpr std::size_t most_listed = 20'000;
constexpr std::size_t most_drawn = 36;

/// In the order of State.
constexpr std::array page_states{"off_shift", "down", "blocked", "starved", "no_worker", "setup", "busy"};

/// A page needs no more digits, and is a third of the size without them.
double four_decimals(double value) { return std::round(value * 1e4) / 1e4; }

void write_series(JsonWriter& json, const std::vector<double>& values) {
  json.begin_array();
  for (const double value : values) json.value(four_decimals(value));
  json.end_array();
}

void write_station_facts(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates,
                         std::size_t index) {
  const auto mean = [&](std::string_view name) {
    return four_decimals(estimates.of_station(index, name).mean());
  };
  const Station& station = plant.stations[index];
  json.member("name", station.name).member("row", index).member("machines", station.machines);
  json.key("places").setting(station.buffer_after == unlimited ? "inf"
                                                               : std::to_string(station.buffer_after));
  json.member("held", mean("buffer_mean"))
      .member("operations", mean("operations"))
      .key("shares")
      .begin_array();
  for (const char* state : page_states) json.value(mean(state));
  json.end_array();
}

/// The nearest along the flow, in either direction; then, if there is room, those around the next worst.
std::vector<std::uint32_t> stations_around(const Flow& flow, const std::vector<std::size_t>& worst) {
  std::vector<std::uint32_t> found;
  const auto add = [&](std::size_t supply) {
    if (supply >= flow.stations() || found.size() == most_drawn) return;
    if (std::find(found.begin(), found.end(), supply) == found.end())
      found.push_back(static_cast<std::uint32_t>(supply));
  };
  std::size_t next = 0;
  for (const std::size_t centre : worst) {
    for (add(centre); next < found.size(); ++next) {
      for (const std::uint32_t supply : flow.inputs(found[next])) add(supply);
      for (const Flow::Taker taker : flow.takers(found[next])) add(taker.station);
    }
  }
  std::vector<std::uint32_t> along_flow;
  std::copy_if(
      flow.order().begin(), flow.order().end(), std::back_inserter(along_flow),
      [&](std::uint32_t station) { return std::find(found.begin(), found.end(), station) != found.end(); });
  return along_flow;
}

/// Each station says whom it takes from: by place in the list if that is drawn, and otherwise by name.
void write_flow(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, const Flow& flow,
                const std::vector<std::uint32_t>& drawn) {
  json.begin_array();
  for (const std::uint32_t station : drawn) {
    write_station_facts(json.begin_object(), plant, estimates, station);
    json.member("delivers", flow.delivers(station)).key("from").begin_array();
    if (flow.node(station).from_raw) json.value("raw");
    for (const std::uint32_t supply : flow.inputs(station)) {
      if (const auto place = std::find(drawn.begin(), drawn.end(), supply); place != drawn.end()) {
        json.value(place - drawn.begin());
      } else {
        json.value(flow.is_source(supply) ? plant.sources[supply - flow.stations()].name
                                          : plant.stations[supply].name);
      }
    }
    for (const Flow::StockNeed need : flow.stock_needs(station)) json.value(plant.stocks[need.stock].name);
    json.end_array().end_object();
  }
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
    const Flow flow(plant);
    json.begin_object().member("name", each.name).member("station_count", plant.stations.size());
    json.member("marked", plant.stations[worst.front()].name);
    write_flow(json.key("flow"), plant, estimates, flow, stations_around(flow, worst));
    json.end_object();
  }
  json.end_array();
}

void write_plant_view(JsonWriter& json, const Findings& findings, const ScenarioRunner& runner,
                      std::optional<Stretch> gantt) {
  const Plant& plant = *findings.plant;
  const PlantEstimates estimates = findings.figures(findings.subject().estimates.values);
  std::vector<std::size_t> worst = least_waiting(plant, estimates, most_listed);
  json.member("station_count", plant.stations.size()).key("stations").begin_array();
  for (const std::size_t station : worst) {
    write_station_facts(json.begin_object(), plant, estimates, station);
    json.end_object();
  }
  json.end_array();

  const std::optional<std::size_t> bottleneck = bottleneck_in(findings);
  if (bottleneck) worst.insert(worst.begin(), *bottleneck);
  json.member("marked", plant.stations[worst.front()].name).member("has_bottleneck", bottleneck.has_value());
  const Flow flow(plant);
  const std::vector<std::uint32_t> drawn = stations_around(flow, worst);
  write_flow(json.key("flow"), plant, estimates, flow, drawn);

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
