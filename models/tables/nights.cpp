#include "models/tables/nights.hpp"

#include "models/tables/error.hpp"

namespace simwarp::tables {
namespace {

constexpr Micros shortest_night = 4 * hour;
constexpr Micros usual_night = 8 * hour;

/// Nobody knows when a bare duration began, and a night shift rests by day. So for work, its length decides.
bool may_hold_night(const LoggedTimes& log, std::size_t index, TimeOf what) {
  const Micros time = (*log.whole)[index];
  if (what == TimeOf::work && time >= usual_night) return true;
  if (log.column.beginnings.empty() || time < shortest_night) return false;
  const Micros to_dead_of_night =
      time_of_day(3 * hour - log.column.beginnings.front().stamps[index].on_clock);
  return to_dead_of_night <= time;
}

}  // namespace

void check_for_nights(const LoggedTimes& log, TimeOf what) {
  for (std::size_t index = 0; index < log.whole->size(); ++index) {
    const Micros time = (*log.whole)[index];
    if (time <= outlier_factor * log.median || !may_hold_night(log, index, what)) continue;
    refuse(
        "row {} takes {} where the median is {}, so it seems to span a night; {}, or within = always to "
        "count all of it",
        log.column.rows[index], format_duration(time), format_duration(log.median),
        log.column.beginnings.empty()
            ? "leave it out, or take end - start from timestamps and add within = NAME to count only that "
              "shift"
            : "give the station a shift, or add within = NAME to count only the time in that shift");
  }
}

void check_working_time(const Distribution& time, Files& files) {
  const LoggedTimes* log = files.log_behind(time);
  if (log == nullptr) return;
  if (!log->within.empty()) refuse("{}: there are no shifts here, so within can only be always", log->origin);
  at_place([&] { return log->origin; }, [&] { check_for_nights(*log, TimeOf::work); });
}

}  // namespace simwarp::tables
