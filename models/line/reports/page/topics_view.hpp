// The parts of a page's data that only some plants have: products, orders, steps, paces, crews and the
// calendar.
#pragma once

#include <simwarp/experiments.hpp>

#include "models/line/results/estimates.hpp"

namespace simwarp::line {

/// Each is a member with a `count` and `rows`. Of a long list it has the worst rows, in the plant's order.
void write_topics_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates);

/// The orders alone, with the date of time 0 and the end of the run.
void write_orders_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates);

}  // namespace simwarp::line
