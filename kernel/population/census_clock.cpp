#include <simwarp/detail/kernel/population/census_clock.hpp>

namespace simwarp::detail {

void CensusClock::advance_past(Time time) {
  next_ = forever;
  for (const CensusFunction& function : CensusFunctions::of(*model_))
    next_ = std::min(next_, function.next_after(time));
}

void CensusClock::read(Population& population,
                       const std::function<void(std::uint32_t, std::vector<Reading>)>& take) const {
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot) {
    Lp& lp = population.lp_in(slot);
    std::vector<Reading> readings;
    lp.look(next_, [&] { readings = read_statistics(); });
    if (!readings.empty()) take(lp.id(), std::move(readings));
  }
}

std::vector<Event> CensusClock::conclude(const CensusOrders& orders, bool was_anything_left, RunEnd& end) {
  const Time now = next_;
  std::vector<Event> broadcasts;
  for (const auto& [time, type, payload] : orders.broadcasts) {
    const auto count = static_cast<std::uint32_t>(broadcasts.size());
    const Key key{
        time, time == now ? depth + 1 : 0, Key::all_lps, static_cast<std::uint32_t>(model_->lps), count, now};
    broadcasts.emplace_back(Event{key, 1, type, 0, {}}).set_payload(payload);
  }
  if (orders.stops) end.bring_forward(now, Ending::stopped);
  has_run_out_ = model_->end == forever && !was_anything_left && broadcasts.empty();
  has_run_out_ ? void(next_ = forever) : advance_past(now);
  return broadcasts;
}

}  // namespace simwarp::detail
