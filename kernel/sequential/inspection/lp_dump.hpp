// One LP of a sequential run as text: its processes, and the messages that are on their way to it.
#pragma once

#include <simwarp/detail/kernel/population/population.hpp>

#include <string>

namespace simwarp::detail {

/// The LP must have been followed by the trace from the start.
std::string dump_of(Population& population, std::uint32_t id, Time time);

}  // namespace simwarp::detail
