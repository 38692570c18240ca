#include "models/line/results/deadlock.hpp"

#include <fmt/format.h>

#include "models/line/results/crew_deadlock.hpp"
#include "models/line/results/flow_deadlock.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

std::string find_deadlock(const Layout& layout, const LastState& state) {
  Circle circle = find_crew_deadlock(layout, state);
  if (circle.waits.empty()) circle = find_flow_deadlock(layout, state);
  if (circle.waits.empty()) return {};
  const std::string in_words =
      circle.last_wait < 5 * minute ? "" : " (" + format_duration(circle.last_wait) + ")";
  const std::vector<std::string_view> waits(circle.waits.begin(), circle.waits.end());
  return fmt::format("{}: deadlock at {} s{}: {}. {}", layout.plant.file, circle.last_wait / second, in_words,
                     list_of(waits, 50), circle.remedy);
}

}  // namespace simwarp::line
