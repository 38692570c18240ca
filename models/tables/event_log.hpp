// Takes durations and arrivals from an event log.
#pragma once

#include <optional>

#include "models/tables/measured_times.hpp"
#include "models/tables/time_query.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::tables {

/// A column of durations, the difference of two columns, or with `per` the time between two events.
TimeColumn durations_in(TimeTable& table, const TimeQuery& query, Micros unit);

/// A column of times since the start, or of dates.
TimeColumn arrivals_in(TimeTable& table, const TimeQuery& query, const std::optional<Timestamp>& start);

}  // namespace simwarp::tables
