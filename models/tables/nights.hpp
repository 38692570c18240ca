// Refuses logged times that seem to span a night, in which nobody worked.
#pragma once

#include <cstdint>

#include "models/tables/files.hpp"

namespace simwarp::tables {

enum class TimeOf : std::uint8_t { work, uptime, other };

void check_for_nights(const LoggedTimes& log, TimeOf what);

/// For a time of work that has no shift to be held against.
void check_working_time(const Distribution& time, Files& files);

}  // namespace simwarp::tables
