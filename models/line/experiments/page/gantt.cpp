#include "models/line/experiments/page/gantt.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace simwarp::line {
namespace {

constexpr double operations_recorded = 200;
constexpr double operations_in_view = 40;

/// Room for `operations_recorded` of the busiest machine, from when the plant delivers.
Stretch usual_stretch(const Plant& plant, const ScenarioRunner& runner, Micros between_operations) {
  const Micros width = std::clamp(whole(operations_recorded * between_operations), 1.0, plant.length);
  const Timeline& timeline = runner.details().timeline;
  Micros start = plant.warmup;
  for (std::size_t bin = 0; bin < timeline.throughput_per_hour.size(); ++bin) {
    const Micros middle = whole((static_cast<double>(bin) + 0.5) * timeline.width * second);
    if (middle < plant.warmup || timeline.throughput_per_hour[bin] == 0) continue;
    start = middle;
    break;
  }
  start = std::min(start, plant.warmup + plant.length - width);
  return {start, start + width};
}

Micros time_between_operations(const Plant& plant, const ScenarioRunner& runner,
                               const std::vector<std::uint32_t>& stations) {
  Micros least = plant.length;
  for (const std::uint32_t station : stations) {
    const StationFigures figures = runner.details_of(station);
    const Micros time_on = plant.length * (1 - figures.off_shift) * plant.stations[station].machines;
    if (figures.operations > 0) least = std::min(least, time_on / figures.operations);
  }
  return least;
}

/// Shortens the settings' stretch until a run has room to record all of it.
std::vector<StateInterval> record_states(Plant& plant, RunSettings& settings, std::uint64_t seed) {
  constexpr int most_attempts = 4;
  std::size_t machines = 0;
  for (const std::uint32_t station : settings.gantt_stations) machines += plant.stations[station].machines;
  plant.warmup = 0;
  for (int attempt = 1;; ++attempt) {
    plant.length = settings.gantt_to;
    std::vector<StateInterval> spans = run_plant(plant, settings, {.seed = seed}).figures.gantt;
    const auto finished = std::ranges::count(spans, settings.gantt_to / second, &StateInterval::end);
    if (static_cast<std::size_t>(finished) >= machines || spans.empty() || attempt == most_attempts)
      return spans;
    const Micros reached = std::ranges::max(spans, {}, &StateInterval::end).end * second;
    settings.gantt_to = settings.gantt_from + std::max(1.0, whole(0.9 * (reached - settings.gantt_from)));
  }
}

}  // namespace

void write_gantt(JsonWriter& json, Plant plant, const ScenarioRunner& runner,
                 const std::vector<std::uint32_t>& stations, std::optional<Stretch> wanted) {
  constexpr std::uint32_t most_machines = 200;  // all of a station's are recorded
  constexpr std::uint32_t machines_shown = 3;
  RunSettings settings = runner.plain_settings();
  std::ranges::copy_if(stations, std::back_inserter(settings.gantt_stations), [&](std::uint32_t station) {
    return plant.stations[station].machines <= most_machines;
  });
  const Micros between_operations = time_between_operations(plant, runner, settings.gantt_stations);
  const Stretch stretch = wanted ? *wanted : usual_stretch(plant, runner, between_operations);
  const Micros end = std::min(stretch.to, plant.warmup + plant.length);
  settings.gantt_from = stretch.from;
  settings.gantt_to = end;

  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<StateInterval>> rows;
  for (const StateInterval& span : record_states(plant, settings, runner.experiment().plan().options.seed)) {
    if (span.machine < machines_shown) rows[{span.station, span.machine}].push_back(span);
  }
  const Micros in_view = wanted ? end : stretch.from + std::max(1.0, operations_in_view * between_operations);
  json.begin_object().member("from", stretch.from / second).member("to", settings.gantt_to / second);
  json.member("view_to", std::min(in_view, settings.gantt_to) / second);
  json.member("cut_short", wanted && settings.gantt_to < end).key("rows").begin_array();
  for (const std::uint32_t station : settings.gantt_stations) {
    const Station& described = plant.stations[station];
    for (std::uint32_t machine = 0; machine < std::min(described.machines, machines_shown); ++machine) {
      json.begin_object().member(
          "name", described.name + (described.machines > 1 ? " #" + std::to_string(machine + 1) : ""));
      json.key("spans").begin_array();
      for (const StateInterval& span : rows[{station, machine}])
        json.value(static_cast<int>(span.state)).value(span.start).value(span.end);
      json.end_array().end_object();
    }
  }
  json.end_array().end_object();
}

}  // namespace simwarp::line
