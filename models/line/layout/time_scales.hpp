// Rough spans that follow from a plant's mean times, from which the length of its runs is chosen.
#pragma once

#include "models/line/layout/order_plan.hpp"

namespace simwarp::line {

struct TimeScales {
  TimeScales() = default;
  TimeScales(const Plant& plant, const Flow& flow);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& fill& one_part& window& operations_per_hour;
  }

  Micros fill = 0;      // until the first product leaves an empty plant
  Micros one_part = 0;  // if it met every setup, repair, service and wait for stock on its way
  Micros window = 0;    // that holds many of its slowest operation, and of all else that recurs
  double operations_per_hour = 0;
};

/// Of any order or listed arrival.
Micros last_release(const Plant& plant);

/// Far more than a plant that is not stuck can go without finishing a part of an order, once all are
/// released.
Micros longest_wait_for_a_part(const Plant& plant, const Flow& flow, const OrderPlan& orders);

}  // namespace simwarp::line
