#include "models/line/reports/page/gantt.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "models/line/input/all_stations.hpp"

namespace simwarp::line {
namespace {

constexpr double operations_recorded = 200;
constexpr double operations_in_view = 40;

Micros length_of_first_run(const Plant& plant, const ScenarioRunner& runner) {
  return plant.runs_to_last_order() ? std::max(whole(runner.details().measured * second), 1.0) : plant.length;
}

/// Room for `operations_recorded` of the busiest machine, from when the plant delivers.
Stretch usual_stretch(const Plant& plant, const ScenarioRunner& runner, Micros between_operations) {
  const Micros length = length_of_first_run(plant, runner);
  const Micros width = std::clamp(whole(operations_recorded * between_operations), 1.0, length);
  const Timeline& timeline = runner.details().timeline;
  Micros start = plant.warmup;
  for (std::size_t bin = 0; bin < timeline.throughput_per_hour.size(); ++bin) {
    const Micros middle = whole((static_cast<double>(bin) + 0.5) * timeline.width * second);
    if (middle < plant.warmup || timeline.throughput_per_hour[bin] == 0) continue;
    start = middle;
    break;
  }
  start = std::min(start, plant.warmup + length - width);
  return {start, start + width};
}

Micros time_between_operations(const Plant& plant, const ScenarioRunner& runner,
                               const std::vector<std::uint32_t>& stations) {
  const AllStations described(plant);
  const Micros length = length_of_first_run(plant, runner);
  Micros least = length;
  for (const std::uint32_t station : stations) {
    const StationFigures figures = runner.details_of(station);
    const Micros time_on = length * (1 - figures.off_shift) * described[station].machines;
    if (figures.operations > 0) least = std::min(least, time_on / figures.operations);
  }
  return least;
}

/// Where a stretch must end for a run to have room for all of it; 0 if it had.
Micros shorter_end(const Plant& plant, const Gantt& gantt) {
  const AllStations described(plant);
  std::ptrdiff_t machines = 0;
  for (const std::uint32_t station : gantt.stations) machines += described[station].machines;
  const auto [from, to] = gantt.stretch;
  if (gantt.spans.empty() || std::ranges::count(gantt.spans, to / second, &StateInterval::end) >= machines)
    return 0;
  const Micros reached = std::ranges::max(gantt.spans, {}, &StateInterval::end).end * second;
  return from + std::max(1.0, whole(0.9 * (reached - from)));
}

/// Only a large plant needs what the user has said of the ranks and the memory.
Options options_to_repeat(const Options& given, const Plant& plant) {
  if (!plant.tabulates_stations) return {.seed = given.seed};
  return {.mode = given.mode,
          .seed = given.seed,
          .system_allocator = given.system_allocator,
          .memory_limit = given.memory_limit,
          .stall_limit = given.stall_limit};
}

}  // namespace

Gantt plan_gantt(const Plant& plant, const ScenarioRunner& runner, const std::vector<std::uint32_t>& stations,
                 std::optional<Stretch> wanted) {
  constexpr std::uint32_t most_machines = 200;  // all of a station's are recorded
  const AllStations described(plant);
  Gantt gantt;
  std::ranges::copy_if(stations, std::back_inserter(gantt.stations),
                       [&](std::uint32_t station) { return described[station].machines <= most_machines; });
  gantt.stations.resize(std::min<std::size_t>(gantt.stations.size(), 36));
  const Micros between_operations = time_between_operations(plant, runner, gantt.stations);
  gantt.stretch = wanted ? *wanted : usual_stretch(plant, runner, between_operations);
  gantt.stretch.to = std::min(gantt.stretch.to, plant.warmup + length_of_first_run(plant, runner));
  if (gantt.stretch.to <= gantt.stretch.from) return {};
  gantt.wanted_to = wanted ? gantt.stretch.to : 0;
  gantt.view_to =
      wanted ? gantt.stretch.to : gantt.stretch.from + std::max(1.0, operations_in_view * between_operations);
  return gantt;
}

void record_gantt(Gantt& gantt, Plant plant, const ScenarioRunner& runner) {
  constexpr int most_attempts = 4;
  RunSettings settings = runner.plain_settings();
  settings.gantt_stations = gantt.stations;
  settings.gantt_from = gantt.stretch.from;
  const Options options = options_to_repeat(runner.experiment().plan().options, plant);
  const Cluster& cluster = runner.cluster();
  plant.warmup = 0;
  plant.ends_with_orders = false;
  for (int attempt = 1; gantt.stretch.to > 0; ++attempt) {
    plant.length = settings.gantt_to = gantt.stretch.to;
    // A large plant may not fit on one rank.
    if (plant.tabulates_stations || cluster.rank() == 0)
      gantt.spans =
          run_plant(plant, settings, options, plant.tabulates_stations ? cluster : Cluster()).figures.gantt;
    const Micros end = runner.ask_first_rank([&] { return shorter_end(plant, gantt); });
    if (end == 0 || attempt == most_attempts) return;
    gantt.stretch.to = end;
  }
}

void write_gantt(JsonWriter& json, const Plant& plant, const Gantt& gantt) {
  constexpr std::uint32_t machines_shown = 3;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<StateInterval>> rows;
  for (const StateInterval& span : gantt.spans) {
    if (span.machine < machines_shown) rows[{span.station, span.machine}].push_back(span);
  }
  const auto [from, to] = gantt.stretch;
  json.begin_object().member("from", from / second).member("to", to / second);
  json.member("view_to", std::min(gantt.view_to, to) / second);
  json.member("cut_short", to < gantt.wanted_to).key("rows").begin_array();
  const AllStations stations(plant);
  for (const std::uint32_t station : gantt.stations) {
    const Station& described = stations[station];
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
