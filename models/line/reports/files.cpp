// A plant's figures as JSON.
#include "models/line/input/all_stations.hpp"
#include "models/line/reports/report.hpp"

namespace simwarp::line {
namespace {

void write_members(JsonWriter& json, FigureGroup group, std::span<const Estimate> values) {
  for (std::size_t i = 0; i < values.size(); ++i) json.member(group.names[i], values[i]);
}

void write_members(JsonWriter& json, const PlantEstimates& estimates, FigureGroup group) {
  write_members(json, group, estimates.all(group));
}

void write_object(JsonWriter& json, std::string_view key, const PlantEstimates& estimates,
                  FigureGroup group) {
  write_members(json.key(key).begin_object(), estimates, group);
  json.end_object();
}

template <class Named>
void write_list(JsonWriter& json, std::string_view key, const std::vector<Named>& all,
                const PlantEstimates& estimates, FigureGroup (FigurePlaces::*group_of)(std::size_t) const,
                Topic more) {
  json.key(key).begin_array();
  for (std::size_t index = 0; index < all.size(); ++index) {
    write_members(json.begin_object().member("name", all[index].name), estimates,
                  (estimates.*group_of)(index));
    write_members(json, estimates, estimates.row(more, index));
    json.end_object();
  }
  json.end_array();
}

void write_station(JsonWriter& json, const Station& station, const PlantEstimates& estimates,
                   std::size_t index, Values values, std::size_t& paced_before) {
  write_members(json.begin_object().member("name", station.name), estimates.station(index),
                estimates.of_station(index));
  write_members(json, estimates.more_of_station(index), estimates.more_estimates_of_station(index));
  if (!station.details->pace.empty())
    write_members(json, estimates, estimates.row(Topic::helpers, paced_before++));
  if (values == Values::figures && !station.details->shift.empty() &&
      estimates.of_station(index, "off_shift").mean() > 0) {
    json.key("of_scheduled_time").begin_object();
    for (const std::string_view state : scheduled_states)
      json.member(state, estimates.of_scheduled_time(index, state));
    json.end_object();
  }
  json.end_object();
}

void write_causes(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, std::size_t pace) {
  json.key("stations").begin_array();
  const AllStations stations(plant);
  for (const std::size_t station : stations_of_pace(plant, pace)) {
    json.begin_object().member("name", stations[station].name);
    json.member("stopped", estimates.of_station(station, "stopped_pace")).end_object();
  }
  json.end_array().key("stocks").begin_array();
  for (std::size_t row = 0; const StockOfPace each : stocks_of_paces(plant)) {
    const FigureGroup group = estimates.row(Topic::stock_stops, row++);
    if (each.pace != pace) continue;
    json.begin_object()
        .member("name", plant.stocks[each.stock].name)
        .member("by", plant.stocks[each.stock].by);
    json.member("stopped", estimates.at(group, "stopped")).end_object();
  }
  json.end_array();
}

void write_topic(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, Topic topic) {
  json.key(form_of(topic).key).begin_array();
  std::size_t row = 0;
  for (const RowLabel& label : labels_to_show(plant, estimates, topic)) {
    json.begin_object().member("name", label.name);
    for (const auto& [key, text] : label.texts) json.member(key, text);
    for (const auto& [key, number] : label.numbers) json.member(key, number);
    write_members(json, estimates, estimates.row(topic, row));
    if (topic == Topic::paces) write_causes(json, plant, estimates, row);
    json.end_object();
    ++row;
  }
  json.end_array();
}

}  // namespace

void write_json(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, Values values) {
  write_members(json.begin_object(), estimates, estimates.totals());
  write_members(json, estimates, estimates.more_totals());
  write_members(json, estimates, estimates.last_totals());
  write_object(json, "lead_time", estimates, estimates.lead_time());
  write_object(json, "delivery_time", estimates, estimates.delivery_time());
  write_object(json, "balance", estimates, estimates.balance());
  json.key("stations").begin_array();
  const AllStations stations(plant);
  for (std::size_t index = 0, paced = 0; index < plant.station_count(); ++index)
    write_station(json, stations[index], estimates, index, values, paced);
  json.end_array();
  write_list(json, "stocks", plant.stocks, estimates, &FigurePlaces::stock, Topic::stock_waits);
  write_list(json, "crews", plant.crews, estimates, &FigurePlaces::crew, Topic::walks);
  json.key("products").begin_array();
  for (std::size_t index = 0; index < plant.products.size(); ++index) {
    write_members(json.begin_object().member("name", plant.products[index].name), estimates,
                  estimates.product(index));
    write_object(json, "lead_time", estimates, estimates.product_lead_time(index));
    json.end_object();
  }
  json.end_array();
  for (const Topic topic : all_topics) {
    if (form_of(topic).has_own_list) write_topic(json, plant, estimates, topic);
  }
  json.end_object();
}

void write_times_read(JsonWriter& json, const Plant& plant) {
  json.begin_array();
  for (const TimesRead& read : plant.times_read) {
    if (read.times.expired()) continue;
    json.begin_object().member("name", read.origin).member("unit", read.unit);
    if (!read.shift.empty()) json.member("within", read.shift);
    json.member("count", read.count).member("mean_seconds", read.mean / second).end_object();
  }
  json.end_array();
}

}  // namespace simwarp::line
