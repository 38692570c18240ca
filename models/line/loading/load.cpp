#include "models/line/loading/load.hpp"

#include <algorithm>

#include "models/line/input/calendar.hpp"
#include "models/line/input/named_fields.hpp"
#include "models/line/input/plant_workbook.hpp"
#include "models/line/input/product_tables.hpp"
#include "models/line/input/route_checks.hpp"
#include "models/line/input/station_table.hpp"
#include "models/line/input/step_choices.hpp"
#include "models/line/input/study.hpp"
#include "models/line/input/working_time.hpp"
#include "models/line/layout/advice.hpp"
#include "models/line/layout/call_plan.hpp"
#include "models/line/layout/carrier_check.hpp"
#include "models/line/layout/flow.hpp"
#include "models/line/layout/order_plan.hpp"
#include "models/line/layout/sequence_plan.hpp"
#include "models/line/layout/transport.hpp"
#include "models/line/layout/walks.hpp"
#include "models/line/loading/outline.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

std::vector<std::string> check_operations(const Plant& plant, const Flow& flow) {
  const Recipes recipes(plant, flow);
  const OrderPlan orders(plant, flow, recipes);
  const SequencePlan sequence(plant, flow);
  const CallPlan calls(plant, flow, recipes);
  const Transport transport(plant, flow);
  plan_walks(plant, flow);
  check_carriers(plant, flow, recipes);
  return advice_on(plant, flow);
}

bool is_taken_from(const Plant& plant, const std::string& supply) {
  const auto names_it = [key = lower(supply)](const std::vector<Term>& terms) {
    return std::ranges::any_of(
        terms, [&](const Term& term) { return std::ranges::count(term.names, key, lower) > 0; });
  };
  using std::ranges::any_of;
  return any_of(plant.stations, [&](const Station& station) { return names_it(station.details->from); }) ||
         any_of(plant.products,
                [&](const Product& product) { return any_of(product.route, names_it, &Step::with); });
}

}  // namespace

LoadedPlant load_plant(const std::string& file, const Outline* outline, Files files) {
  LoadedPlant loaded;
  Plant& plant = loaded.plant;
  plant.file = file;
  if (is_study(file)) {
    at_place([&] { return file; }, [&] { read_study(files.read(file, limits::study_bytes), plant, files); });
  } else if (is_workbook(file) && !names_sheet(file)) {
    read_plant_workbook(plant, files);
  } else {
    plant.station_file = file;
  }
  if (outline != nullptr) {
    read_outline(*outline, plant, files);
  } else if (!plant.stations_in_study) {
    const std::string& table = plant.station_file;
    const std::size_t most_bytes = is_workbook(table) ? limits::table_bytes : limits::station_table_bytes;
    plant.stations = at_place([&] { return printable(table); },
                              [&] {
                                return read_station_table(files.read(table, most_bytes, "stations"), table,
                                                          files, cycles_in(plant), plant.station_headers);
                              });
    warn_of_unused_sheets(plant, files);
  }
  keep_whole_names(plant);
  settle_calendar(plant);
  const auto is_called_feeder = [&](const Source& source) {
    return !source.called_by.empty() && is_taken_from(plant, source.name);
  };
  if (plant.has_routes() && std::ranges::all_of(plant.sources, is_called_feeder))
    plant.sources.push_back({.name = name_of_endless_source, .is_endless = true});
  check_stray_steps(plant, files);
  count_working_time(plant, files);
  plant.times_read = files.times_read();
  loaded.warnings = files.warnings();
  check_again(loaded);
  loaded.files = files.paths();
  loaded.fingerprint = files.fingerprint();
  return loaded;
}

NotesOnInput set_field(Plant& plant, std::string_view field, std::string_view value, Files files) {
  at_place([&] { return printable(field); },
           [&] {
             set_named_field(plant, trim(field), trim(value), files);
             keep_whole_names(plant);
             settle_calendar(plant);
             count_working_time(plant, files);
           });
  plant.times_read.insert(plant.times_read.end(), files.times_read().begin(), files.times_read().end());
  return {files.paths(), files.warnings()};
}

std::vector<std::string> check_plant(const Plant& plant) { return check_operations(plant, Flow(plant)); }

void check_again(LoadedPlant& loaded) {
  for (const std::string& outdated : loaded.advice) std::erase(loaded.warnings, outdated);
  loaded.flow = std::make_unique<Flow>(loaded.plant);
  loaded.advice = check_operations(loaded.plant, *loaded.flow);
  loaded.warnings.insert(loaded.warnings.end(), loaded.advice.begin(), loaded.advice.end());
}

}  // namespace simwarp::line
