#include "models/line/results/scheduled_time.hpp"

#include <algorithm>
#include <cmath>

namespace simwarp::line {
namespace {

Micros time_in_any(const std::vector<const Shift*>& shifts, Micros from, Micros to) {
  Micros on = 0;
  while (from < to) {
    Micros start = never;
    for (const Shift* shift : shifts) start = std::min(start, shift->next_on(from));
    Micros end = start;
    for (const Shift* shift : shifts) end = std::max(end, shift->next_break(start));
    on += std::min(end, to) - std::min(start, to);
    from = end;
  }
  return on;
}

}  // namespace

Micros scheduled_time(const Layout& layout, Micros from, Micros to) {
  std::vector<const Shift*> shifts = shifts_in_use(layout.plant, layout.flow.held, false);
  if (shifts.empty()) shifts = shifts_in_use(layout.plant, layout.flow.held, true);
  if (shifts.empty()) return std::nan("");
  const Micros period = layout.period;
  const bool repeats = std::ranges::all_of(shifts, [&](const Shift* each) {
    return std::fmod(period, each->period()) == 0 && !each->has_holidays();
  });
  const double periods = period > 0 && repeats ? std::floor((to - from) / period) : 0;
  return (periods > 0 ? periods * time_in_any(shifts, from, from + period) : 0) +
         time_in_any(shifts, from + periods * period, to);
}

}  // namespace simwarp::line
