// Calls parts for a product, and undoes that if it is scrapped. See CallPlan.
#pragma once

#include "models/line/floor/section.hpp"

namespace simwarp::line {

/// A station that calls has finished the part.
void call_parts(Section& section, const Recipe& recipe, Part& part);

/// A station that matches has taken it. Returns whether it still needs its called parts, and calls those that
/// it has missed, as one does that starts in a buffer.
bool begin_matching(Section& section, const Recipe& recipe, Part& part);

/// Cancels what was called for it, and calls it again if it was called itself.
void settle_calls_of_scrap(Section& section, const Recipe& recipe, Part part);

}  // namespace simwarp::line
