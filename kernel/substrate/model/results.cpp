#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <algorithm>
#include <string>

namespace simwarp {

const Summary& Results::statistic(std::string_view name) const {
  const auto found = std::ranges::find(statistics, name, &Summary::name);
  if (found == statistics.end()) throw Error("the model has no statistic named '" + std::string(name) + "'");
  return *found;
}

}  // namespace simwarp
