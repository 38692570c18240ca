#include "models/line/reports/page/flow_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <unordered_set>

namespace simwarp::line {
namespace {

/// In the order of State.
constexpr std::array page_states{"off_shift", "down",  "blocked", "starved",
                                 "no_worker", "setup", "busy",    "service"};
static_assert(page_states.size() == state_count);

std::string places_text(std::uint32_t places) { return places == unlimited ? "inf" : std::to_string(places); }

}  // namespace

double rounded_for_page(double value) { return std::round(value * 1e6) / 1e6; }

FlowView::FlowView(const Plant& plant, const PlantEstimates& estimates)
    : plant_(plant), estimates_(estimates), stations_(plant), held_(plant), flow_(plant, held_) {}

double FlowView::parts_at(std::uint32_t step) const {
  return std::fmax(estimates_.at(estimates_.row(Topic::steps, step), "parts").mean(), 0);
}

FlowView::Moves FlowView::moves_of(std::uint32_t station, bool inward) const {
  Moves moves;
  for (const std::uint32_t step : flow_.steps_at(station)) {
    const StepRow own = held_.row_of(step);
    const auto beside = static_cast<std::uint32_t>(inward ? own.first - 1 : own.end);
    if (beside >= held_.steps().size() || held_.steps()[beside].product != held_.steps()[step].product)
      continue;
    for (auto other = static_cast<std::uint32_t>(held_.row_of(beside).first);
         other < held_.row_of(beside).end; ++other) {
      if (const std::uint32_t there = flow_.station_of_step(other); there != station)
        moves[there] += std::min(parts_at(step), parts_at(other));
    }
  }
  return moves;
}

// How far along their routes a station's parts are, from 0 to 1. A feeder line comes before them all.
std::vector<double> FlowView::places_on_routes() const {
  std::vector<double> places(held_.stations(), -1);
  for (const std::uint32_t station : held_.order()) {
    if (!held_.node(station).is_routed) {
      for (const std::uint32_t supply : held_.inputs(station)) {
        if (!held_.is_source(supply)) places[station] = std::max(places[station], places[supply]);
      }
      continue;
    }
    double sum = 0;
    double weights = 0;
    for (const std::uint32_t step : held_.steps_at(station)) {
      const std::uint32_t product = held_.steps()[step].product;
      const double weight = 1 + parts_at(step);
      sum += weight * static_cast<double>(held_.row_of(step).first - held_.first_step(product)) /
             static_cast<double>(plant_.products[product].route.size());
      weights += weight;
    }
    places[station] = weights > 0 ? sum / weights : 1;
  }
  return places;
}

std::vector<std::uint32_t> FlowView::stations_around(const std::vector<std::size_t>& worst) const {
  std::vector<std::uint32_t> found;
  std::unordered_set<std::size_t> seen;
  const auto add = [&](std::size_t supply) {
    if (supply < flow_.stations() && found.size() < most_mapped && seen.insert(supply).second)
      found.push_back(static_cast<std::uint32_t>(supply));
  };
  std::size_t next = 0;
  for (const std::size_t centre : worst) {
    for (add(centre); next < found.size(); ++next) {
      for (const std::uint32_t supply : flow_.inputs(found[next])) add(supply);
      for (const Flow::Taker taker : flow_.takers(found[next])) add(taker.station);
      for (const bool inward : {true, false}) {
        for (const auto& [station, parts] : moves_of(found[next], inward)) add(station);
      }
    }
  }
  std::vector<std::uint32_t> along_flow;
  std::ranges::sort(found);
  for (const std::uint32_t index : held_.order()) {
    std::ranges::copy(
        std::ranges::equal_range(found, index, {}, [&](auto station) { return flow_.index_of(station); }),
        std::back_inserter(along_flow));
  }
  if (plant_.has_routes()) {
    const std::vector<double> places = places_on_routes();
    std::ranges::stable_sort(along_flow, {},
                             [&](std::uint32_t station) { return places[flow_.index_of(station)]; });
  }
  return along_flow;
}

void FlowView::write_facts(JsonWriter& json, std::size_t station) const {
  const auto mean = [&](std::string_view name) {
    return rounded_for_page(estimates_.of_station(station, name).mean());
  };
  const Station& described = stations_[station];
  const bool is_routed = flow_.node(static_cast<std::uint32_t>(station)).is_routed;
  json.member("name", described.name).member("row", station).member("machines", described.machines);
  if (is_routed) json.member("routed", true);
  json.key("places").setting(
      places_text(is_routed ? described.details->buffer_before : described.buffer_after));
  json.member("held", mean(is_routed ? "queue_mean" : "buffer_mean"))
      .member("operations", mean("operations"));
  json.key("shares").begin_array();
  for (const char* state : page_states) json.value(mean(state));
  json.end_array().key("oee").begin_array();
  for (const char* factor : {"availability", "performance", "quality", "oee"}) json.value(mean(factor));
  json.end_array();
}

void FlowView::write_list(JsonWriter& json, const std::vector<std::size_t>& stations) {
  stations_.keep(stations);
  json.begin_array();
  for (const std::size_t station : stations) {
    write_facts(json.begin_object(), station);
    json.end_object();
  }
  json.end_array();
}

void FlowView::write_origins(JsonWriter& json, std::uint32_t station, const Places& drawn) const {
  std::vector<std::string> sources;  // and stations that are not drawn
  json.key("from").begin_array();
  if (flow_.node(station).from_raw) sources.emplace_back("raw");
  for (const std::uint32_t supply : flow_.inputs(station)) {
    if (const auto place = drawn.find(supply); place != drawn.end()) {
      json.value(place->second);
    } else {
      sources.push_back(flow_.is_source(supply) ? plant_.sources[supply - flow_.stations()].name
                                                : stations_[supply].name);
    }
  }
  for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
    if (!plant_.products[product].route.empty() &&
        flow_.station_of_step(held_.first_step(product)) == station)
      sources.push_back(plant_.products[product].name);
  }
  json.end_array().key("sources").begin_array();
  for (const std::string& source : sources) json.value(source);
  json.end_array().key("stocks").begin_array();
  for (const Flow::StockNeed need : flow_.stock_needs(station)) json.value(plant_.stocks[need.stock].name);
  json.end_array().key("moves").begin_array();
  for (const auto& [origin, parts] : moves_of(station, true)) {
    if (const auto place = drawn.find(origin); place != drawn.end())
      json.begin_object().member("from", place->second).member("parts", rounded_for_page(parts)).end_object();
  }
  json.end_array();
}

void FlowView::write(JsonWriter& json, const std::vector<std::uint32_t>& drawn) const {
  Places places;
  for (const std::uint32_t station : drawn) places.emplace(station, places.size());
  json.begin_array();
  for (const std::uint32_t station : drawn) {
    json.begin_object().member("row", station);
    const std::uint32_t pace = flow_.node(station).pace;
    if (pace != none)
      json.member("pace", plant_.paces[pace].name).member("takt", plant_.paces[pace].takt / second);
    if (const Micros travel = stations_[station].details->travel; travel > 0)
      json.member("travel", travel / second);
    if (const Micros drift = stations_[station].details->drift; drift > 0)
      json.member("drift", drift / second);
    write_origins(json.member("delivers", flow_.delivers(station)), station, places);
    json.end_object();
  }
  json.end_array();
}

}  // namespace simwarp::line
