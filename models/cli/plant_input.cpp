#include "models/cli/plant_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "models/line/input/wildcards.hpp"
#include "models/line/layout/checks.hpp"
#include "models/line/plant/plant_times.hpp"
#include "models/line/questions/questions.hpp"
#include "models/tables/text.hpp"

namespace simwarp::cli {
namespace {

using line::LoadedPlant;
using line::Plant;

constexpr std::size_t most_files = 1000;

/// A pipe would not survive being loaded again.
line::Files files_for(bool may_repeat) { return may_repeat ? line::Files::only_plain_ones() : line::Files(); }

void assign(LoadedPlant& loaded, const std::vector<Assignment>& assigned, const std::string& place,
            bool may_repeat) {
  for (const Assignment& each : assigned) {
    const line::NotesOnInput notes = line::at_place(
        [&] { return place; },
        [&] { return line::set_field(loaded.plant, each.name, each.value, files_for(may_repeat)); });
    loaded.files.insert(loaded.files.end(), notes.files.begin(), notes.files.end());
    for (const std::string& warning : notes.warnings) loaded.warnings.push_back("--set: " + warning);
  }
  line::at_place([&] { return "after " + place; }, [&] { line::check_again(loaded); });
}

/// Gives the first plant the value of the first that `states` one, and warns of those that state another.
template <class Value, class States, class Show>
void settle(std::vector<LoadedPlant>& all, Value Plant::*field, std::string_view name, const States& states,
            const Show& show) {
  const Plant* first = nullptr;
  for (LoadedPlant& each : all) {
    if (!states(each.plant)) continue;
    if (first == nullptr) first = &each.plant;
    if (each.plant.*field == first->*field) continue;
    each.warnings.push_back(
        fmt::format("{}: its {} is {}, but all plants are run with the {} of {}; --{} chooses",
                    line::printable(each.plant.file), name, show(each.plant.*field), show(first->*field),
                    line::printable(first->file), name));
  }
  if (first != nullptr) all.front().plant.*field = first->*field;
}

/// As a workbook does whose stations take from raw, beside a sheet of orders.
bool ignores_its_orders(const LoadedPlant& loaded) {
  const std::vector<line::Source>& sources = loaded.plant.sources;
  for (std::uint32_t index = 0; index < sources.size(); ++index) {
    if (sources[index].book && loaded.flow->is_used(loaded.flow->stations() + index)) return false;
  }
  return loaded.plant.has_orders();
}

void settle_window(std::vector<LoadedPlant>& all, const PlantRequest& request) {
  const auto number = [](const auto& given) { return std::to_string(*given); };
  const auto states_warmup = [](const Plant& plant) { return plant.states_warmup; };
  const auto states_length = [](const Plant& plant) { return plant.states_length; };
  if (!request.warmup) settle(all, &Plant::warmup, "warmup", states_warmup, line::format_duration);
  if (!request.length) settle(all, &Plant::length, "length", states_length, line::format_duration);
  if (!request.has_seed)
    settle(
        all, &Plant::seed, "seed", [](const Plant& plant) { return plant.seed.has_value(); }, number);
  if (!request.has_replications) {
    settle(
        all, &Plant::replications, "replications",
        [](const Plant& plant) { return plant.replications.has_value(); }, number);
  }
  Plant& first = all.front().plant;
  first.warmup = request.warmup.value_or(first.warmup);
  first.length = request.length.value_or(first.length);
  first.states_warmup = !request.finds_warmup &&
                        (request.warmup || std::ranges::any_of(all, states_warmup, &LoadedPlant::plant));
  first.states_length = request.length || std::ranges::any_of(all, states_length, &LoadedPlant::plant);
  for (LoadedPlant& each : all)
    each.plant.ends_with_orders = each.plant.ends_with_orders && !first.states_length;
}

/// It is the same for all, as their figures are paired.
void choose_form_of_figures(std::vector<LoadedPlant>& all) {
  constexpr std::size_t most_in_memory = 10'000;  // about as much as a table keeps there
  const bool is_any_large = std::ranges::any_of(
      all, [](const LoadedPlant& each) { return each.plant.station_count() > most_in_memory; });
  for (LoadedPlant& each : all) each.plant.tabulates_stations = is_any_large;
}

std::string text_of_changes(const PlantRequest& request) {
  std::string text;
  for (const auto& [field, value] : request.assigned) text += fmt::format("{}={}\n", field, value);
  for (const Axis& axis : request.sweep.axes())
    text += fmt::format("{}={}\n", axis.name, fmt::join(axis.values, ","));
  if (const Sweep::Design* design = request.sweep.design())
    text += fmt::format("{}\n", fmt::join(design->settings, "\n"));
  for (const std::string& station : request.stations_to_change) text += station + '\n';
  return text;
}

/// A name with a `*` may stand for any station, and a log of steps names them all. None can then be folded.
bool needs_every_station(const PlantRequest& request) {
  return request.logs_steps || std::ranges::any_of(request.assigned, line::has_wildcard, &Assignment::name) ||
         std::ranges::any_of(request.sweep.settings(), line::has_wildcard);
}

std::vector<LoadedPlant> load_plants(const PlantRequest& request, std::span<const line::Survey> surveys) {
  if (request.files.size() > most_files)
    line::refuse("there are {} files, and the limit is {}", request.files.size(), most_files);
  const bool may_repeat = !surveys.empty();
  std::set<std::string_view> seen;
  std::vector<LoadedPlant> all;
  for (const std::string& file : request.files) {
    if (!seen.insert(file).second) line::refuse("{} is named twice", line::printable(file));
    LoadedPlant& loaded = all.emplace_back(line::load_plant(
        file, surveys.empty() ? nullptr : surveys[all.size()].outline(), files_for(may_repeat)));
    if (!request.assigned.empty())
      assign(loaded, request.assigned,
             request.files.size() == 1 ? "--set" : "--set on " + line::printable(file), may_repeat);
    loaded.plant.ends_with_orders = !ignores_its_orders(loaded);
    if (all.size() > 1) loaded.flow.reset();
  }
  settle_window(all, request);
  choose_form_of_figures(all);
  line::check_window(all.front().plant);
  return all;
}

}  // namespace

std::vector<Assignment> parse_assignments(const std::vector<std::string>& texts) {
  std::vector<Assignment> assigned;
  for (const std::string& text : texts) {
    const Assignment next =
        line::at_place([&] { return "--set " + line::quote(text); }, [&] { return parse_assignment(text); });
    std::erase_if(assigned, [&](const Assignment& earlier) { return earlier.name == next.name; });
    assigned.push_back(next);
  }
  return assigned;
}

PlantInput::PlantInput(const PlantRequest& request, std::span<const line::Survey> surveys)
    : loaded(load_plants(request, surveys)),
      layout(loaded.front().plant, std::move(*loaded.front().flow), request.stations_per_lp) {
  for (const LoadedPlant& each : loaded) {
    model_bytes = std::max(model_bytes, line::bytes_of_model(each.plant));
    is_random = is_random || line::is_random(each.plant);
  }
  if (!request.sweep.varies()) return;
  try {
    on_sweep = line::check_sweep(layout.plant, request.sweep);
    is_random = on_sweep.is_random;
  } catch (const InputError& error) {
    if (!layout.plant.folds.empty()) throw;
    sweep_fault = error.what();
  }
}

const PlantInput& load_input(const Cluster& cluster, const PlantRequest& request,
                             std::vector<line::Survey>& surveys) {
  surveys.resize(request.files.size() <= most_files && !needs_every_station(request) ? request.files.size()
                                                                                     : 0);
  const std::string changes = text_of_changes(request);
  for (std::size_t file = 0; file < surveys.size(); ++file)
    surveys[file].make(cluster, request.files[file], changes);
  const PlantInput& input = cluster.load_shared([&]() -> PlantInput {
    try {
      if (std::ranges::any_of(surveys, &line::Survey::outline)) return {request, surveys};
    } catch (const InputError&) {  // the whole plant may still be sound, or else gives the right message
    }
    return {request, {}};
  });
  for (line::Survey& survey : surveys) survey.drop_outline();
  return input;
}

}  // namespace simwarp::cli
