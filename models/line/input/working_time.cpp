#include "models/line/input/working_time.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "models/line/plant/name_index.hpp"
#include "models/line/plant/plant_times.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// For each time, how much of it lies in the shift.
std::vector<Micros> times_within(const Plant& plant, Shift shift, const std::vector<Micros>& times,
                                 const Beginnings& beginnings) {
  constexpr Micros a_monday = 4 * day;  // time 0 of a plant without a start
  Timestamp origin{plant.start.value_or(a_monday), plant.start_zone};
  shift = beginnings.have_dates ? shift.without_holidays() : shift.on_any_day();
  if (!beginnings.have_dates) origin = {};
  std::vector<Micros> inside(times.size());
  for (std::size_t index = 0; index < times.size(); ++index) {
    const Micros since = beginnings.stamps[index].since(origin);
    const Micros start = since - std::floor(since / shift.period()) * shift.period();
    inside[index] = shift.on_before(start + times[index]) - shift.on_before(start);
  }
  return inside;
}

TimeColumn column_within(const Plant& plant, const Shift& shift, const LoggedTimes& log, TimeOf what) {
  const std::vector<Micros> inside = times_within(plant, shift, *log.whole, log.column.beginnings.front());
  for (const Beginnings& other : std::span(log.column.beginnings).subspan(1)) {
    if (times_within(plant, shift, *log.whole, other) != inside)
      refuse("its dates are ambiguous, and the shift {} goes by their weekday; write them as 2026-03-31",
             quote(shift.name()));
  }
  TimeColumn found{.beginnings = {{}}};
  LeftOut outside;
  for (std::size_t index = 0; index < inside.size(); ++index) {
    const std::uint32_t row = log.column.rows[index];
    if (what == TimeOf::work && inside[index] >= shift.turn() &&
        inside[index] > outlier_factor * log.median && (*log.whole)[index] > inside[index]) {
      refuse(
          "row {} takes {} of the shift {} where the median is {}, so it seems to span a day off; give the "
          "shift its days, leave the row out with a condition, or add within = always to count all of it",
          row, format_duration(inside[index]), quote(shift.name()), format_duration(log.median));
    }
    inside[index] == 0 && (*log.whole)[index] > 0 ? outside.add(row) : found.times.push_back(inside[index]);
  }
  if (found.times.empty()) {
    refuse(
        "none of its times lies in the shift {}; add within = NAME for the shift that the log is of, or "
        "within = always",
        quote(shift.name()));
  }
  outside.report(found, fmt::format("no time in the shift {}", quote(shift.name())));
  return found;
}

class WorkingTimeCounter {
 public:
  WorkingTimeCounter(Plant& plant, Files& files) : plant_(plant), files_(files) {
    for (const Shift& shift : plant.shifts) shifts_.add(shift.name());
    for (const Pace& pace : plant.paces) paces_.add(pace.name);
  }

  void count_all() {
    for (Station& station : plant_.stations) count_in(station);
    NameIndex stations(plant_.has_routes() ? plant_.stations.size() : 0,
                       [&](std::uint32_t index) -> std::string_view { return plant_.stations[index].name; });
    for (Product& product : plant_.products) {
      for (Step& step : product.route) {
        const std::uint32_t station = stations.look_up(step.station);
        if (station == none) continue;  // the checks of the flow refuse it
        const std::string_view shift = shift_of(plant_.stations[station]);
        for_each_time_in_step(step, [&](Distribution& time, TimeOf what) { count(time, what, shift); });
        count(step.setup_matrix, shift);
      }
    }
    for (Source& source : plant_.sources) count(source.every, TimeOf::other, source.shift);
    for (Stock& stock : plant_.stocks) count(stock.lead_time, TimeOf::other, "");
    for (Carrier& carrier : plant_.carriers) count(carrier.way_back, TimeOf::other, "");
    for (Crew& crew : plant_.crews) count(crew.walk, "");
    for (Fleet& fleet : plant_.fleets) {
      count(fleet.drive, fleet.shift);
      count(fleet.handle, TimeOf::work, fleet.shift);
      count(fleet.mtbf, TimeOf::uptime, fleet.shift);
      count(fleet.mttr, TimeOf::other, fleet.shift);
    }
  }

 private:
  std::string_view shift_of(const Station& station) {
    const auto& details = station.details;
    const std::uint32_t pace =
        details->shift.empty() && !details->pace.empty() ? paces_.look_up(details->pace) : none;
    return pace == none ? details->shift : plant_.paces[pace].shift;
  }

  void count_in(Station& station) {
    const auto is_logged = [&](const Distribution& time) { return files_.log_behind(time) != nullptr; };
    if (!has_any_time(station, is_logged) && !station.details->setup_matrix) return;
    StationDetails& details = station.details.edit();
    const std::string_view shift = shift_of(station);
    const auto visit = [&](Distribution& time, TimeOf what) {
      const bool ages_off_shift = what == TimeOf::uptime && details.failure_clock == FailureClock::calendar;
      count(time, what, ages_off_shift ? "" : shift);
    };
    for_each_time_but_details(station, visit);
    for_each_time_in_details(details, visit);
    count(details.setup_matrix, shift);
  }

  void count(WayTimes& ways, std::string_view shift) {
    count(ways.time, TimeOf::other, shift);
    count(ways.matrix, shift);
  }

  void count(SharedMatrix& matrix, std::string_view shift) {
    if (!matrix) return;
    SharedMatrix& counted = matrices_[{matrix, std::string(shift)}];
    if (!counted) {
      SetupMatrix copy = *matrix;
      for (Distribution& time : copy.times) count(time, TimeOf::other, shift);
      const bool is_same =
          std::ranges::equal(copy.times, matrix->times, {}, &Distribution::law, &Distribution::law);
      counted = is_same ? matrix : std::make_shared<const SetupMatrix>(std::move(copy));
    }
    matrix = counted;
  }

  void count(Distribution& time, TimeOf what, std::string_view own_shift) {
    const LoggedTimes* log = files_.log_behind(time);
    if (log == nullptr) return;
    MeasuredTimes& counted = counted_[{log, what, std::string(own_shift)}];
    if (!counted)
      counted = at_place([&] { return log->origin; }, [&] { return times_of(*log, what, own_shift); });
    if (counted == log->whole) return;
    time = time.law()->kind == Distribution::Kind::samples ? Distribution::samples(counted)
                                                           : Distribution::replay(counted);
  }

  MeasuredTimes times_of(const LoggedTimes& log, TimeOf what, std::string_view own_shift) {
    const bool has_stamps = !log.column.beginnings.empty();
    if (!log.within.empty() && !has_stamps)
      refuse("within needs the timestamps at which the times begin and end, as in end - start");
    if (!has_stamps || (log.within.empty() && own_shift.empty())) {
      check_for_nights(log, what);
      return log.whole;
    }
    const Shift& shift = plant_.shifts[shifts_.find(log.within.empty() ? own_shift : log.within, "a shift")];
    TimeColumn found = column_within(plant_, shift, log, what);
    return found.times == *log.whole ? log.whole : files_.keep(log.origin, std::move(found), shift.name());
  }

  Plant& plant_;
  Files& files_;
  NameIndex shifts_, paces_;
  std::map<std::tuple<const LoggedTimes*, TimeOf, std::string>, MeasuredTimes> counted_;
  std::map<std::pair<SharedMatrix, std::string>, SharedMatrix> matrices_;
};

}  // namespace

void count_working_time(Plant& plant, Files& files) {
  if (files.has_logs()) WorkingTimeCounter(plant, files).count_all();
}

}  // namespace simwarp::line
