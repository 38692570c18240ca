#include "models/line/loading/table_facts.hpp"

#include <algorithm>
#include <filesystem>

#include "models/line/input/study.hpp"
#include "models/line/loading/block_survey.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// 0 for a pipe or the like, which can be read only once.
std::uintmax_t size_of_plain_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

bool is_long_table(const std::string& path) {
  constexpr std::uintmax_t shortest = std::uintmax_t{1} << 20U;
  const std::uintmax_t size = size_of_plain_file(path);
  return size >= shortest && size <= limits::station_table_bytes && !is_workbook(path);
}

TableFacts facts_in_study(const std::string& file) {
  if (size_of_plain_file(file) == 0) return {};
  Files files = Files::only_plain_ones();
  const std::string text = files.read(file, limits::study_bytes);
  if (!is_long_table(station_table_of_study(text, file))) return {};
  Plant plant;
  plant.file = file;
  read_study(text, plant, files);
  if (!plant.station_headers.empty()) return {};
  TableFacts facts{
      .path = plant.station_file, .route_file = plant.route_file, .fingerprint = files.fingerprint()};
  const auto use = [&](const std::string& name) { facts.names_used.push_back(key_of_name(name)); };
  for (const Product& product : plant.products) {
    facts.products.push_back(product.name);
    for (const Step& step : product.route) {
      if (step.is_alternative) return {};  // its stations might be one with | in its name
      use(step.station);
      add_keys_of(step.with, facts.names_used);
    }
  }
  for (const Carrier& carrier : plant.carriers) {
    use(carrier.take);
    use(carrier.free);
  }
  const auto use_places = [&](const std::vector<std::string>& stops, const SharedMatrix& matrix) {
    std::ranges::for_each(stops, use);
    if (matrix) std::ranges::for_each(matrix->before, use);
  };
  for (const Crew& crew : plant.crews) use_places(crew.round, crew.walk.matrix);
  for (const Fleet& fleet : plant.fleets) use_places(fleet.stops, fleet.drive.matrix);
  for (const Source& source : plant.sources) {
    use(source.name);
    if (!source.called_by.empty()) use(source.called_by);
  }
  for (const Stock& stock : plant.stocks) use(stock.name);
  if (plant.has_routes()) use(name_of_endless_source);
  return facts;
}

}  // namespace

TableFacts facts_of_table(const std::string& plant_file) {
  if (!is_study(plant_file)) return {.path = is_long_table(plant_file) ? plant_file : ""};
  try {
    return facts_in_study(plant_file);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace simwarp::line
