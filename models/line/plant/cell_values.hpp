// Reads each kind of value that a column may hold. All throw InputError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/line/plant/plant.hpp"
#include "models/line/plant/time_reader.hpp"

namespace simwarp::line {

/// A filled cell, with what its header says.
struct Entry {
  std::string_view value;
  const Notation& notation;
  TimeReader& times;
  std::string_view qualifier = {};  // the product of cycle.A, or the name of service.weekly
};

namespace cell {

std::string name(const Entry& entry);
/// `none` gives an empty one.
std::string name_or_none(const Entry& entry);
Micros duration(const Entry& entry);
Micros duration_or_never(const Entry& entry);
Distribution time(const Entry& entry);
/// A duration on its own is the mean of an exponential time.
Distribution random_time(const Entry& entry);
double share(const Entry& entry);
double share_below_all(const Entry& entry);
std::uint32_t places(const Entry& entry);
bool yes(const Entry& entry);
Match match(const Entry& entry);
std::vector<Term> terms(const Entry& entry);
CrewDemand crew(const Entry& entry);
FailureClock clock(const Entry& entry);
std::vector<Pick> pick(const Entry& entry);
BatchSize batch(const Entry& entry);

template <std::int64_t least, std::int64_t most>
std::uint32_t count(const Entry& entry) {
  return static_cast<std::uint32_t>(parse_count(entry.value, least, most, entry.notation));
}

}  // namespace cell
}  // namespace simwarp::line
