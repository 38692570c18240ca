#include "models/line/reports/page/recording.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "models/line/input/all_stations.hpp"

namespace simwarp::line {
namespace {

constexpr double operations_recorded = 100'000;  // some 4 MB of page
constexpr double operations_in_view = 40;        // of the busiest machine

/// For each microsecond.
struct OperationRates {
  double of_all = 0;
  double of_busiest_machine = 0;  // while it is on shift
};

OperationRates operation_rates(const Plant& plant, const ScenarioRunner& runner,
                               const std::vector<std::uint32_t>& stations, Micros length) {
  const AllStations described(plant);
  OperationRates rates{1 / length, 1 / length};
  for (const std::uint32_t station : stations) {
    const StationFigures figures = runner.details_of(station);
    if (figures.operations == 0 || figures.off_shift >= 1) continue;
    rates.of_all += figures.operations / length;
    rates.of_busiest_machine =
        std::max(rates.of_busiest_machine,
                 figures.operations / (length * (1 - figures.off_shift) * described[station].machines));
  }
  return rates;
}

/// The first time after the warm-up at which the plant delivers.
Micros start_of_deliveries(const Plant& plant, const Timeline& timeline) {
  for (std::size_t bin = 0; bin < timeline.throughput_per_hour.size(); ++bin) {
    const Micros middle = whole((static_cast<double>(bin) + 0.5) * timeline.width * second);
    if (middle >= plant.warmup && timeline.throughput_per_hour[bin] > 0) return middle;
  }
  return plant.warmup;
}

/// A state may be accounted in several pieces, and a wait has its cause before it. So a little more is
/// recorded.
Stretch with_margins(const Recording& recording) {
  const auto [from, to] = recording.stretch;
  const Micros margin = whole((to - from) / 8);
  return {std::max(0.0, from - margin), std::min(recording.end_of_run, to + margin)};
}

/// A machine may account back-to-back operations as one span of work, under the last one's part. This gives
/// each its own span and part.
std::vector<StateInterval> split_by_operation(const std::vector<StateInterval>& spans,
                                              std::vector<FinishedOperation> operations) {
  const auto end_of = [](const FinishedOperation& each) {
    return std::tuple(each.station, each.machine, each.end / second);
  };
  std::ranges::stable_sort(operations, {}, end_of);
  std::vector<StateInterval> pieces;
  for (StateInterval rest : spans) {
    while (rest.state == State::busy) {
      const auto next = std::ranges::upper_bound(
          operations, std::tuple(rest.station, rest.machine, rest.start), {}, end_of);
      if (next == operations.end() || next->station != rest.station || next->machine != rest.machine) break;
      rest.part = next->part;
      rest.whole_start = std::clamp(next->start / second, rest.whole_start, rest.start);
      if (next->end / second >= rest.end) {
        rest.whole_end = std::min(rest.whole_end, next->end / second);
        break;
      }
      StateInterval& piece = pieces.emplace_back(rest);
      rest.start = rest.whole_start = piece.end = piece.whole_end = next->end / second;
      rest.part = {};
    }
    pieces.push_back(rest);
  }
  return pieces;
}

/// Where the stretch must end for a run to have room for all of it; 0 if it had. `last_operation` is where
/// the room for those ran out, if it did.
Micros shorter_end(const Plant& plant, const Recording& recording, Micros last_operation) {
  const AllStations described(plant);
  std::ptrdiff_t machines = 0;
  for (const std::uint32_t station : recording.stations) machines += described[station].machines;
  const auto [from, to] = with_margins(recording);
  Micros reached = never;
  if (!recording.spans.empty() &&
      std::ranges::count(recording.spans, to / second, &StateInterval::end) < machines)
    reached = std::ranges::max(recording.spans, {}, &StateInterval::end).end * second;
  reached = std::min(reached, last_operation);
  if (recording.levels.size() >= most_charted)
    reached = std::min(reached, std::ranges::max(recording.levels, {}, &LevelChange::time).time * second);
  return reached == never ? 0 : recording.stretch.from + std::max(1.0, whole(0.7 * (reached - from)));
}

bool has_open_span(const Recording& recording) {
  return std::ranges::any_of(recording.spans, [&](const StateInterval& span) {
    return span.start < recording.stretch.to / second && span.whole_end >= recording.followed_to / second;
  });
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

Recording plan_recording(const Plant& plant, const ScenarioRunner& runner,
                         const std::vector<std::uint32_t>& stations, std::optional<Stretch> wanted) {
  constexpr std::uint32_t most_of_a_station = 200;  // all of its machines are recorded, or none
  constexpr std::uint32_t most_machines = 50'000;
  const AllStations described(plant);
  Recording recording;
  std::uint32_t machines = 0;
  for (const std::uint32_t station : stations) {
    const std::uint32_t own = described[station].machines;
    if (own > most_of_a_station || machines + own > most_machines) continue;
    machines += own;
    recording.stations.push_back(station);
  }
  const Micros length =
      plant.runs_to_last_order() ? std::max(whole(runner.details().measured * second), 1.0) : plant.length;
  const Micros end = recording.end_of_run = plant.warmup + length;
  if (wanted) {
    if (wanted->from >= end) return {};
    recording.view = recording.stretch = {wanted->from, std::min(wanted->to, end)};
    recording.wanted_to = recording.stretch.to;
    return recording;
  }
  const OperationRates rates = operation_rates(plant, runner, recording.stations, length);
  const Micros start = start_of_deliveries(plant, runner.details().timeline);
  const auto from_start = [&](double width) {
    width = std::clamp(whole(width), 1.0, end);
    return Stretch{std::min(start, end - width), std::min(start + width, end)};
  };
  recording.stretch = from_start(operations_recorded / rates.of_all);
  recording.view = from_start(
      std::min(operations_in_view / rates.of_busiest_machine, recording.stretch.to - recording.stretch.from));
  return recording;
}

void record_first_run(Recording& recording, Plant plant, const ScenarioRunner& runner) {
  constexpr int most_attempts = 5;
  constexpr std::size_t most_to_follow_far = 1000;    // stations
  constexpr std::size_t most_to_name_work = 100'000;  // as every station's operations are then reported
  RunSettings settings = runner.plain_settings();
  settings.gantt_stations = recording.stations;
  std::vector<FinishedOperation> operations;
  Micros last_operation = never;
  const std::unordered_set<std::uint32_t> recorded(recording.stations.begin(), recording.stations.end());
  const bool names_work = plant.station_count() <= most_to_name_work;
  if (names_work) {
    settings.on_operation = [&](const FinishedOperation& done) {
      if (done.end <= settings.gantt_from || done.start >= settings.gantt_to ||
          !recorded.contains(done.station))
        return;
      const auto key_of = [](const FinishedOperation& each) {
        return std::tie(each.station, each.machine, each.end);
      };
      if (!operations.empty() && key_of(operations.back()) == key_of(done)) return;  // of one batch
      if (operations.size() == most_charted) last_operation = std::min(last_operation, done.end);
      if (operations.size() < most_charted) operations.push_back(done);
    };
  }
  const Options options = options_to_repeat(runner.experiment().plan().options, plant);
  const Cluster& cluster = runner.cluster();
  plant.warmup = 0;
  plant.ends_with_orders = false;
  // The run goes on beyond the stretch, to learn when the spans at its edge end.
  const auto usual_end = [&] {
    return std::min(recording.end_of_run, with_margins(recording).to + recording.stretch.to / 2);
  };
  recording.followed_to = usual_end();
  for (int attempt = 1; recording.stretch.to > 0; ++attempt) {
    settings.gantt_from = with_margins(recording).from;
    settings.gantt_to = with_margins(recording).to;
    plant.length = recording.followed_to = whole(recording.followed_to);
    last_operation = never;
    // A large plant may not fit on one rank.
    if (plant.tabulates_stations || cluster.rank() == 0) {
      Figures figures =
          run_plant(plant, settings, options, plant.tabulates_stations ? cluster : Cluster()).figures;
      recording.spans = split_by_operation(figures.gantt, std::exchange(operations, {}));
      for (StateInterval& span : recording.spans) {
        if (!names_work && span.state == State::busy) span.part = {};
      }
      recording.pallets_ran_out =
          plant.wip_limit != unlimited && figures.delivery_time.mean > figures.lead_time.mean;
      recording.levels = std::move(figures.levels);
    }
    if (attempt == most_attempts) return;
    if (const Micros end =
            runner.ask_first_rank([&] { return shorter_end(plant, recording, last_operation); });
        end > 0) {
      recording.stretch.to = std::min(end, recording.stretch.to);
      recording.followed_to = usual_end();
    } else if (recording.followed_to < recording.end_of_run && plant.station_count() <= most_to_follow_far &&
               runner.ask_first_rank([&] { return has_open_span(recording); })) {
      recording.followed_to = recording.end_of_run;
    } else {
      return;
    }
  }
}

}  // namespace simwarp::line
