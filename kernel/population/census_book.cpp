#include <simwarp/detail/kernel/population/census_book.hpp>

#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <fmt/format.h>

namespace simwarp::detail {

void CensusFigures::add(std::uint32_t lp, std::vector<Reading> of_lp) {
  for (Reading& reading : of_lp) {
    const auto [place, is_new] = places.try_emplace(reading.summary.name(), readings.size());
    if (is_new) {
      readings.push_back(std::move(reading));
      continue;
    }
    try {
      readings[place->second].summary.merge(reading.summary);
    } catch (const Error& clash) {
      throw ModelError(fmt::format("LP {}, at time {}: {}", lp, show_time(time), clash.what()));
    }
    readings[place->second].level += reading.level;
  }
}

void CensusBook::call_functions(const Model& model, const CensusFigures& figures, std::ostream& output) {
  if (functions_.empty()) functions_ = CensusFunctions::of(model);
  CensusOrders orders;
  Census census(figures.time, model.time_scale, figures.readings, output, orders);
  for (const CensusFunction& function : functions_) {
    if (function.is_due_at(figures.time)) function.call(census);
  }
  last_time_ = figures.time;
  if (orders.stops || !orders.broadcasts.empty()) orders_[figures.time] = std::move(orders);
}

CensusOrders CensusBook::orders_at(Time time) const {
  const auto found = orders_.find(time);
  return found != orders_.end() ? found->second : CensusOrders();
}

}  // namespace simwarp::detail
