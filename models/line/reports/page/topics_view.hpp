// The parts of a page's data that only some plants have: products, orders, steps, paces, crews, stocks and
// the calendar.
#pragma once

#include <functional>
#include <simwarp/experiments.hpp>
#include <vector>

#include "models/line/results/estimates.hpp"

namespace simwarp::line {

using RowWeight = std::function<double(std::size_t)>;

/// Of `count` rows, at most so many of the greatest weight, in their order.
std::vector<std::size_t> heaviest_rows(std::size_t count, std::size_t most, const RowWeight& weight);

/// Each is a member with a `count` and `rows`. Of a long list it has the worst rows, in the plant's order.
void write_topics_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates);

/// The orders alone, with the date of time 0 and the end of the run.
void write_orders_view(JsonWriter& json, const Plant& plant, const PlantEstimates& estimates);

}  // namespace simwarp::line
