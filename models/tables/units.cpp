#include "models/tables/units.hpp"

#include <fmt/format.h>

namespace simwarp::tables {

std::string format_duration(Micros span) {
  if (span >= 1000 * hour) return fmt::format("{:.0f} h", span / hour);
  if (span >= 2 * hour || span == hour) return fmt::format("{:.4g} h", span / hour);
  if (span >= 5 * minute) return fmt::format("{:.4g} min", span / minute);
  if (span >= second / 10 || span == 0) return fmt::format("{:.4g} s", span / second);
  return fmt::format("{:.4g} ms", span / 1000);
}

}  // namespace simwarp::tables
