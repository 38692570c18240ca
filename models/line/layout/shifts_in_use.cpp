#include "models/line/layout/shifts_in_use.hpp"

#include <numeric>

namespace simwarp::line {

std::vector<const Shift*> shifts_in_use(const Plant& plant, const Flow& flow, bool has_sources) {
  std::vector<const Shift*> used;
  std::vector<bool> is_listed(plant.shifts.size());
  const auto add = [&](std::size_t shift) {
    if (shift == none || is_listed[shift]) return;
    is_listed[shift] = true;
    used.push_back(&plant.shifts[shift]);
  };
  if (plant.shifts.empty()) return used;
  for (std::uint32_t supply = 0; supply < (has_sources ? flow.supplies() : flow.stations()); ++supply)
    add(flow.is_source(supply) ? flow.shift_of_source(supply) : flow.node(supply).shift);
  for (std::uint32_t pace = 0; pace < plant.paces.size(); ++pace) add(flow.shift_of_pace(pace));
  for (std::uint32_t fleet = 0; has_sources && fleet < plant.fleets.size(); ++fleet)
    add(flow.shift_of_fleet(fleet));
  for (std::uint32_t crew = 0; crew < plant.crews.size(); ++crew) {
    for (const Teams::Staffing& each : flow.teams().staffing(crew))
      add(static_cast<std::size_t>(each.shift - plant.shifts.data()));
  }
  return used;
}

Micros period_of_shifts(const Plant& plant, const Flow& flow) {
  constexpr std::int64_t longest = 366 * 24 * 3'600'000'000LL;
  std::int64_t period = 0;
  for (const Shift* shift : shifts_in_use(plant, flow, true)) {
    const auto own = static_cast<std::int64_t>(shift->period());
    if (shift->share_on() == 1 || (period > 0 && period % own == 0)) continue;
    const bool is_near = period > 0 && period / std::gcd(period, own) <= longest / own;
    period = is_near ? std::lcm(period, own) : std::max(period, own);
  }
  return static_cast<Micros>(period);
}

}  // namespace simwarp::line
