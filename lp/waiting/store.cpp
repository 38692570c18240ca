#include <simwarp/detail/lp/waiting/store.hpp>

#include <fmt/format.h>

namespace simwarp::detail {

OptionalLevel::OptionalLevel(std::string_view name, std::string_view part, double initial)
    : level_(name.empty() ? nullptr : std::make_unique<Level>(statistic_name(name, part), initial)) {}

double checked_places(std::int64_t capacity) {
  if (capacity < 1) throw Error(fmt::format("a capacity must be at least 1, not {}", capacity));
  return capacity == unbounded ? forever : static_cast<double>(capacity);
}

}  // namespace simwarp::detail
