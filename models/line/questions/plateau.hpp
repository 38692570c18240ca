// Finds where going further along an axis of a sweep stops helping.
#pragma once

#include <optional>
#include <string>

#include "models/line/questions/findings.hpp"

namespace simwarp::line {

/// A sentence on the first value, on the way to the scenario at `highest`, that gives nearly its throughput.
/// Nothing unless that value has worse ones on one side and no better ones to speak of on the other.
std::optional<std::string> plateau_in(const Findings& findings, std::size_t highest);

}  // namespace simwarp::line
