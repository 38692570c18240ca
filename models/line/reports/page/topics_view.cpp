#include "models/line/reports/page/topics_view.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace simwarp::line {
namespace {

/// The rows of greatest weight, as a list. `write_row` adds a row's members.
void write_list_view(JsonWriter& json, std::size_t count, std::size_t most, const RowWeight& weight,
                     const std::function<void(std::size_t)>& write_row) {
  json.begin_object().member("count", count).key("rows").begin_array();
  for (const std::size_t row : heaviest_rows(count, most, weight)) {
    json.begin_object();
    write_row(row);
    json.end_object();
  }
  json.end_array().end_object();
}

constexpr std::size_t most_listed_rows = 200;

void write_group_view(JsonWriter& json, const PlantEstimates& estimates, FigureGroup group) {
  for (const std::string_view name : group.names) json.member(name, estimates.at(group, name));
}

double weight_in(Topic topic, const PlantEstimates& estimates, std::size_t row) {
  const auto figure = [&](std::string_view name) { return estimates.at(estimates.row(topic, row), name); };
  switch (topic) {
    case Topic::orders:  // one that is overdue and unfinished has no lateness yet
      return figure("lateness").count() < figure("on_time").count() ? never : figure("lateness").mean();
    case Topic::steps: return figure("waiting").mean() * figure("parts").mean();
    default: return figure(form_of(topic).figures.front()).mean();
  }
}

void write_topic_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates, Topic topic) {
  const std::vector<RowLabel> labels = labels_to_show(plant, estimates, topic);
  write_list_view(
      json.key(form_of(topic).key), labels.size(), topic == Topic::days ? labels.size() : most_listed_rows,
      [&](std::size_t row) { return weight_in(topic, estimates, row); },
      [&](std::size_t row) {
        json.member("name", labels[row].name);
        for (const auto& [key, text] : labels[row].texts) json.member(key, text);
        for (const auto& [key, number] : labels[row].numbers) json.member(key, number);
        write_group_view(json, estimates, estimates.row(topic, row));
      });
}

void write_stops(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates) {
  constexpr std::size_t most_causes = 36;
  const std::vector<std::uint32_t> paced = paced_stations(plant);
  const auto stopped = [&](std::size_t row) {
    return estimates.of_station(plant.folds.position_of(paced[row]), "stopped_pace");
  };
  write_list_view(
      json.key("stops"), paced.size(), most_causes, [&](std::size_t row) { return stopped(row).mean(); },
      [&](std::size_t row) {
        json.member("name", plant.stations[paced[row]].name).member("stopped", stopped(row));
      });
}

}  // namespace

std::vector<std::size_t> heaviest_rows(std::size_t count, std::size_t most, const RowWeight& weight) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  if (count <= most) return rows;
  std::vector<double> weights(count);
  for (const std::size_t row : rows) weights[row] = std::fmax(weight(row), -never);
  std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return weights[row]; });
  rows.resize(most);
  std::ranges::sort(rows);
  return rows;
}

void write_orders_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates) {
  if (plant.start) json.member("start", *plant.start / second);
  const Micros measured = estimates.at(estimates.totals(), "measured_seconds").mean() * second;
  json.member("end", (plant.warmup + (plant.runs_to_last_order() ? measured : plant.length)) / second);
  write_topic_view(json, plant, estimates, Topic::orders);
}

void write_topics_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates) {
  write_orders_view(json, plant, estimates);
  for (const Topic topic : all_topics) {
    if (topic != Topic::orders && topic != Topic::walks && topic != Topic::stock_waits)
      write_topic_view(json, plant, estimates, topic);
  }
  write_stops(json, plant, estimates);
  if (goes_by_sequence(plant))
    json.member("in_sequence", estimates.at(estimates.last_totals(), "in_sequence"));
  json.member("per_day", estimates.at(estimates.more_totals(), "completed_per_day"));
  write_list_view(
      json.key("products"), plant.products.size(), most_listed_rows,
      [&](std::size_t row) { return estimates.at(estimates.product(row), "completed").mean(); },
      [&](std::size_t row) {
        write_group_view(json.member("name", plant.products[row].name), estimates, estimates.product(row));
        write_group_view(json, estimates, estimates.product_lead_time(row));
      });
  write_list_view(
      json.key("stocks"), plant.stocks.size(), most_listed_rows,
      [&](std::size_t row) { return estimates.at(estimates.stock(row), "backlog").mean(); },
      [&](std::size_t row) {
        write_group_view(json.member("name", plant.stocks[row].name), estimates, estimates.stock(row));
        write_group_view(json, estimates, estimates.row(Topic::stock_waits, row));
      });
  write_list_view(
      json.key("crews"), plant.crews.size(), most_listed_rows,
      [&](std::size_t row) { return estimates.at(estimates.crew(row), "busy").mean(); },
      [&](std::size_t row) {
        json.member("name", plant.crews[row].name).member("size", plant.crews[row].size);
        write_group_view(json, estimates, estimates.crew(row));
        write_group_view(json, estimates, estimates.row(Topic::walks, row));
      });
}

}  // namespace simwarp::line
