// Visits every time that a piece of a plant holds, and tells whether a plant leaves anything to chance.
#pragma once

#include <cstdint>

#include "models/line/plant/plant.hpp"
#include "models/tables/nights.hpp"

namespace simwarp::line {

// Each calls visit(time, what it is of), and lets it change the time if the owner is not const.

template <class OwnOperation, class Visit>
void for_each_time_in_operation(OwnOperation& operation, const Visit& visit) {
  visit(operation.setup, TimeOf::other);
  visit(operation.attend, TimeOf::work);
}

template <class Details, class Visit>
void for_each_time_in_details(Details& details, const Visit& visit) {
  for (auto& own : details.product_cycles) visit(own.cycle, TimeOf::work);
  for (auto& service : details.services) visit(service.time, TimeOf::other);
  for_each_time_in_operation(details, visit);
}

template <class OwnStation, class Visit>
void for_each_time_but_details(OwnStation& station, const Visit& visit) {
  visit(station.cycle, TimeOf::work);
  visit(station.mtbf, TimeOf::uptime);
  visit(station.mttr, TimeOf::other);
}

template <class OwnStep, class Visit>
void for_each_time_in_step(OwnStep& step, const Visit& visit) {
  visit(step.cycle, TimeOf::work);
  for_each_time_in_operation(step, visit);
  visit(step.travel, TimeOf::other);
}

/// Leaves out its setup matrix.
template <class Test>
bool has_any_time(const Station& station, const Test& test) {
  bool found = false;
  const auto look = [&](const Distribution& time, TimeOf /*what*/) { found = found || test(time); };
  for_each_time_but_details(station, look);
  for_each_time_in_details(*station.details, look);
  return found;
}

bool is_random(const Station& station);

/// If not, every seed gives the same run.
bool is_random(const Plant& plant);

}  // namespace simwarp::line
