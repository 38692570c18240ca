// Evens out a stock's cost over its order cycle, of which a window seldom holds a whole number.
#pragma once

#include "models/line/floor/records.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// What the cycles that the window's two ends cut would add to its cost, if each item drawn paid an equal
/// share of a whole cycle. It may be negative, and does not grow with the window.
double cost_put_off(const Stock& stock, const InventoryRecord& inventory, double hours);

}  // namespace simwarp::line
