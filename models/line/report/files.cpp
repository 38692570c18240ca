// The reports for programs: JSON and the list of finished products.
#include <fmt/format.h>

#include <ostream>

#include "models/line/report/report.hpp"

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
                const PlantEstimates& estimates, FigureGroup (FigurePlaces::*group_of)(std::size_t) const) {
  json.key(key).begin_array();
  for (std::size_t index = 0; index < all.size(); ++index) {
    write_members(json.begin_object().member("name", all[index].name), estimates,
                  (estimates.*group_of)(index));
    json.end_object();
  }
  json.end_array();
}

/// Exact, and never with an exponent.
std::string exact_seconds(Micros time) {
  const auto micros = static_cast<std::int64_t>(time);
  std::string text = fmt::format("{}.{:06}", micros / 1'000'000, micros % 1'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

void write_json(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates) {
  write_members(json.begin_object(), estimates, estimates.totals());
  write_object(json, "lead_time", estimates, estimates.lead_time());
  write_object(json, "balance", estimates, estimates.balance());
  json.key("stations").begin_array();
  for (std::size_t index = 0; index < plant.stations.size(); ++index) {
    write_members(json.begin_object().member("name", plant.stations[index].name), estimates.station(index),
                  estimates.of_station(index));
    json.end_object();
  }
  json.end_array();
  write_list(json, "stocks", plant.stocks, estimates, &FigurePlaces::stock);
  write_list(json, "crews", plant.crews, estimates, &FigurePlaces::crew);
  json.key("products").begin_array();
  for (std::size_t index = 0; index < plant.mix.products.size(); ++index) {
    write_members(json.begin_object().member("name", plant.mix.products[index]), estimates,
                  estimates.product(index));
    write_object(json, "lead_time", estimates, estimates.product_lead_time(index));
    json.end_object();
  }
  json.end_array().end_object();
}

void write_parts_header(std::ostream& out) { out << "part,product,entered,left\n"; }

void write_part(std::ostream& out, const Plant& plant, const FinishedProduct& part) {
  const std::string product = plant.mix.products.empty() ? "" : csv_cell(plant.mix.products[part.product]);
  out << fmt::format("{},{},{},{}\n", part.number, product, exact_seconds(part.entered),
                     exact_seconds(part.left));
}

}  // namespace simwarp::line
