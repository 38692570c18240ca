#include "models/line/questions/window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

#include "models/line/layout/layout.hpp"
#include "models/line/layout/station_scale.hpp"
#include "models/line/questions/warmup.hpp"
#include "models/line/results/trial.hpp"

namespace simwarp::line {
namespace {

using WarmupIs = WindowRequest::Warmup;

constexpr Micros shortest_window = 40 * hour;
constexpr std::uint64_t usual_pilots = 5;

/// After which two calendars repeat together; 0 stands for none. If they hardly ever do, it is the longer.
Micros common_period(Micros a, Micros b) {
  constexpr double most_repeats = 31;
  if (a == 0 || b == 0) return a + b;
  const auto divisor =
      static_cast<Micros>(std::gcd(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b)));
  const Micros multiple = a / divisor * b;
  return multiple <= std::min(most_repeats * std::max(a, b), limits::duration) ? multiple : std::max(a, b);
}

Micros rounded_up(Micros time, Micros step) { return step * std::ceil(time / step - 1e-9); }

/// What can be told of a variant without a run.
struct Traits {
  Traits() = default;
  explicit Traits(const Plant& plant) : runs_to_last_order(plant.runs_to_last_order()) {
    const Flow flow(plant);
    scales = {plant, flow};
    period = period_of_shifts(plant, flow);
    last_arrival = last_release(plant);
    for (std::uint32_t supply = 0; supply < flow.supplies(); ++supply) {
      const bool is_endless = flow.is_source(supply) ? !plant.sources[supply - flow.stations()].at &&
                                                           flow.caller_of(supply - flow.stations()) == none
                                                     : flow.node(supply).from_raw;
      has_only_lists = has_only_lists && !(is_endless && flow.carries_products(supply));
    }
    has_only_lists = has_only_lists && !plant.sources.empty();
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& scales& period& last_arrival& runs_to_last_order& has_only_lists;
  }

  double operations_in(Micros time) const { return scales.operations_per_hour * time / hour; }

  TimeScales scales;
  Micros period = 0, last_arrival = 0;
  bool runs_to_last_order = false;
  bool has_only_lists = true;  // of arrivals, to bring its products
};

/// The figures that `pick` takes from each of some runs; none for a deadlock.
template <class Pick>
std::vector<Measurements> run_pilots(const ScenarioRunner& runner, const Variant& variant,
                                     const std::string& name, const std::shared_ptr<const Plant>& plant,
                                     std::uint64_t first, std::uint64_t count, Pick pick) {
  const auto prepare = [&](std::uint64_t) {
    auto picked = std::make_shared<std::vector<double>>();
    Trial trial =
        trial_of(plant, runner.plain_settings(), [=](Figures& figures) { *picked = pick(figures); });
    trial.measure_table = nullptr;
    trial.measure = [picked, measure = std::move(trial.measure)](const Results& results,
                                                                 Measurements& figures) {
      measure(results, figures);
      figures.values = *picked;
    };
    return trial;
  };
  const Scenario scenario{.name = variant.name + (variant.name.empty() ? "" : ", ") + name,
                          .prepare = prepare,
                          .may_deadlock = true};
  std::vector<Experiment::Run> runs;
  for (std::uint64_t pilot = 0; pilot < count; ++pilot) runs.push_back({&scenario, first + pilot});
  return runner.experiment().run(runs);
}

class WindowChooser {
 public:
  WindowChooser(const ScenarioRunner& runner, const Variant& variant, const WindowRequest& request)
      : runner_(runner),
        variant_(variant),
        request_(request),
        traits_(runner.ask_first_rank([&] { return Traits(*runner.changed(variant.change)); })) {}

  const Traits& traits() const { return traits_; }

  /// Its length is only for the page's charts. A book that is stuck would otherwise be measured for ages of
  /// standing still, so the pilot also shows how long to wait for it.
  ChosenWindow for_orders() const {
    const auto pick = [](const Figures& run) {
      const double quickest = std::isnan(run.lead_time.min) ? 0 : run.lead_time.min;
      return std::vector{run.measured, run.last_finish, run.last_left, std::max(run.longest_pause, quickest)};
    };
    const auto plant = runner_.changed(variant_.change);
    ChosenWindow window{{plant->warmup, shortest_window}, 0, true, true};
    for (const Measurements& pilot :
         run_pilots(runner_, variant_, "pilot to the last order", plant, 0, 1, pick)) {
      if (pilot.values.empty()) break;
      const bool is_stuck = std::isnan(pilot.values[1]);
      const Micros pause = whole(pilot.values[3] * second);
      window.length =
          std::max(whole(pilot.values[is_stuck ? 2 : 0] * second), is_stuck ? shortest_window : 1);
      if (!is_stuck || request_.is_question) continue;
      // The pilot is the first replication. Others may pause for longer, and yet finish.
      const Plan& plan = runner_.experiment().plan();
      const bool has_others = runner_.is_random() && (plan.replications > 1 || plan.precision > 0);
      window.patience = pause == 0 ? shortest_window : pause + 1;
      if (has_others)
        window.patience = whole(4 * window.patience + 10 * traits_.scales.one_part + traits_.period);
    }
    return window;
  }

  ChosenWindow for_steady_state() const {
    const Plant& given = runner_.plant();
    ChosenWindow window{{given.warmup, request_.has_length ? given.length : usual_length()}};
    if (!request_.has_length && traits_.has_only_lists) return until_idle(window);
    if (request_.warmup == WarmupIs::given) return window;

    const bool is_asked_for = request_.warmup == WarmupIs::asked_for;
    const Pilots pilots = pilots_for(window.length);
    const FoundWarmup found = find_warmup(runner_, variant_, pilots);
    window.runs_out = found.runs_out;
    if (found.runs_out && !request_.has_length) return until_idle(window);
    window.warmup = is_asked_for ? found.time : rounded_up(std::max(found.time, traits_.scales.fill), minute);
    window.settled = found.settled;
    // The time that the pilots took is then spent on a longer run too, and never dwarfs it.
    constexpr double most_runs_for_pilots = 4;
    if (!is_asked_for && is_large(pilots.length))
      window.length =
          std::max(window.length, rounded_up(found.piloted / most_runs_for_pilots - window.warmup, hour));
    return window;
  }

 private:
  bool is_large(Micros length) const { return traits_.operations_in(length) > 200'000; }

  /// Where the user has given a warm-up, 40 hours stand unless something recurs less often than that.
  Micros usual_length() const {
    constexpr double most_operations = 1e6;
    const Micros wanted = traits_.scales.window;
    if (request_.warmup != WarmupIs::left_open && wanted <= recurrences_in_window * shortest_window)
      return shortest_window;
    const Micros affordable = most_operations / std::max(traits_.scales.operations_per_hour, 1e-9) * hour;
    return std::max(shortest_window, rounded_up(std::min({wanted, affordable, limits::duration / 8}), hour));
  }

  /// MSER cuts off half of a pilot at most.
  Pilots pilots_for(Micros length) const {
    const Micros to_fill = std::min(rounded_up(3 * traits_.scales.fill, hour), limits::duration / 2);
    Pilots pilots{runner_.is_random() ? usual_pilots : 1, to_fill > 1.5 * length ? to_fill : length,
                  traits_.period, 3};
    if (request_.warmup == WarmupIs::asked_for) return pilots;
    pilots.length = std::max(length, to_fill);
    if (is_large(pilots.length)) pilots.count = 1;
    const double operations = traits_.operations_in(pilots.length);
    if (operations > 2e7) pilots.most_doublings = 1;
    if (operations > 1e9 && runner_.cluster().rank() == 0) {
      std::cerr << "warning: the plant takes about " << std::llround(traits_.scales.fill / hour)
                << " h to fill, so finding its warm-up takes long; --warmup and --length set the window\n";
    }
    return pilots;
  }

  /// For a plant whose arrivals or stock run out: from time 0 to its last product.
  ChosenWindow until_idle(ChosenWindow window) const {
    window.runs_out = true;
    const auto plant = std::make_shared<Plant>(*runner_.changed(variant_.change));
    plant->warmup = 0;
    Micros last = 0;
    const Micros first = 3 * (traits_.last_arrival + traits_.scales.fill + traits_.period);
    for (Micros length = std::max(rounded_up(first, hour), shortest_window);; length *= 2) {
      plant->length = std::min(length, limits::duration);
      const std::uint64_t count = runner_.is_random() && !is_large(length) ? usual_pilots : 1;
      for (const Measurements& pilot :
           run_pilots(runner_, variant_, "pilot of " + format_duration(plant->length), plant,
                      Experiment::fresh_replications, count,
                      [](const Figures& run) { return std::vector{run.last_left}; }))
        last = std::max(last, pilot.values.empty() ? 0 : whole(pilot.values[0] * second));
      if (last <= length / 2 || length >= limits::duration) break;
    }
    last = std::max(last, traits_.has_only_lists ? traits_.last_arrival : 0);
    if (last > window.warmup) window.length = last - window.warmup;
    return window;
  }

  const ScenarioRunner& runner_;
  const Variant& variant_;
  const WindowRequest& request_;
  Traits traits_;
};

}  // namespace

ChosenWindow choose_window(const ScenarioRunner& runner, const std::vector<Variant>& variants,
                           const WindowRequest& request) {
  const Plant& given = runner.plant();
  if (request.has_length && request.warmup == WarmupIs::given) return {{given.warmup, given.length}};
  runner.experiment().announce(request.has_length ? "choosing the warm-up" : "choosing the window");
  ChosenWindow chosen{{given.warmup}};
  std::optional<ChosenWindow> of_orders;
  for (const Variant& variant : variants) {
    const bool is_piloted =
        request.pilots_all || &variant == &variants.front() || &variant == &variants.back();
    if (!is_piloted && given.shifts.empty()) continue;
    const WindowChooser chooser(runner, variant, request);
    if (chooser.traits().runs_to_last_order) {
      if (&variant == &variants.front()) of_orders = chooser.for_orders();
      continue;
    }
    chosen.period = common_period(chosen.period, chooser.traits().period);
    if (!is_piloted) continue;
    const ChosenWindow own = chooser.for_steady_state();
    chosen.warmup = std::max(chosen.warmup, own.warmup);
    chosen.length = std::max(chosen.length, own.length);
    chosen.settled = chosen.settled && own.settled;
    chosen.runs_out = chosen.runs_out || own.runs_out;
  }
  runner.experiment().announce("");
  if (chosen.length == 0) return of_orders.value_or(ChosenWindow{{given.warmup, given.length}});

  const Micros step = std::max(chosen.period, 1.0);
  const auto whole_periods = [&](Micros time, Micros room) {
    return std::min(rounded_up(time, step), step * std::floor(room / step));
  };
  if (!request.has_length)
    chosen.length = std::max(whole_periods(chosen.length, limits::duration - given.warmup), 1.0);
  if (request.warmup != WarmupIs::given)
    chosen.warmup = chosen.runs_out ? 0 : whole_periods(chosen.warmup, limits::duration - chosen.length);
  return chosen;
}

}  // namespace simwarp::line
