#include "models/line/layout/station_scale.hpp"

#include <algorithm>

#include "models/line/layout/cut.hpp"

namespace simwarp::line {

StationScale::StationScale(const Station& station) {
  const auto& details = station.details;
  const double failing = station.mtbf ? 1 + station.mttr.mean() / std::max(station.mtbf.mean(), 1.0) : 1;
  const Micros cycle = longest_cycle(station) * failing / (1 - details->rework);
  Micros recurrence = station.mtbf.mean() + station.mttr.mean();
  for (const Service& service : details->services)
    recurrence = std::max({recurrence, service.every, service.after * cycle});
  passage = static_cast<float>(whole(cycle + details->travel));
  window =
      static_cast<float>(whole(std::max(operations_in_window * cycle, recurrences_in_window * recurrence)));
}

}  // namespace simwarp::line
