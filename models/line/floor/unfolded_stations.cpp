#include "models/line/floor/unfolded_stations.hpp"

#include <algorithm>
#include <ranges>

namespace simwarp::line {
namespace {

constexpr std::uint32_t kinds_compared = 16;

bool is_same_time(const Distribution& one, const Distribution& other) {
  return one && other ? *one.law() == *other.law() : !one && !other;
}

bool work_alike(const Station& one, const Station& other) {
  const auto& [a, b] = std::tie(one.details, other.details);
  const auto is_same_cycle = [](const ProductCycle& first, const ProductCycle& next) {
    return first.product == next.product && is_same_time(first.cycle, next.cycle);
  };
  return is_same_time(one.cycle, other.cycle) && is_same_time(one.mtbf, other.mtbf) &&
         is_same_time(one.mttr, other.mttr) && one.machines == other.machines && a->rework == b->rework &&
         a->scrap == b->scrap && a->failure_clock == b->failure_clock && is_same_time(a->setup, b->setup) &&
         std::ranges::equal(a->product_cycles, b->product_cycles, is_same_cycle);
}

}  // namespace

void UnfoldedStations::reserve(std::size_t stations, std::size_t name_bytes) {
  entries_.reserve(stations);
  names_.reserve(name_bytes);
}

Distribution UnfoldedStations::copy_of(const Distribution& time) const {
  if (!time) return {};
  for (const auto& kind : kinds_ | std::views::reverse | std::views::take(kinds_compared)) {
    for (const Distribution* known : {&kind->cycle, &kind->mtbf, &kind->mttr}) {
      if (is_same_time(*known, time)) return *known;
    }
  }
  return time.detached();
}

// Field by field: whole structs would bring along their unused bytes, where an old pointer to scratch memory
// would keep the section from being saved.
std::uint32_t UnfoldedStations::kind_of(const Station& station) {
  const auto known = static_cast<std::uint32_t>(kinds_.size());
  for (std::uint32_t back = 1; back <= std::min(known, kinds_compared); ++back) {
    if (work_alike(*kinds_[known - back], station)) return known - back;
  }
  Station& kind = *kinds_.emplace_back(std::make_unique<Station>());
  kind.machines = station.machines;
  kind.cycle = copy_of(station.cycle);
  kind.mtbf = copy_of(station.mtbf);
  kind.mttr = copy_of(station.mttr);
  const auto& details = station.details;
  if (details->rework > 0) kind.details.edit().rework = details->rework;
  if (details->scrap > 0) kind.details.edit().scrap = details->scrap;
  if (details->setup) kind.details.edit().setup = copy_of(details->setup);
  if (details->failure_clock != FailureClock::working)
    kind.details.edit().failure_clock = details->failure_clock;
  for (const ProductCycle& own : details->product_cycles)
    kind.details.edit().product_cycles.push_back({own.product, copy_of(own.cycle)});
  return known;
}

void UnfoldedStations::add(std::uint32_t position, const Station& station) {
  names_ += station.name;
  entries_.push_back({position, kind_of(station), static_cast<std::uint32_t>(names_.size())});
}

std::vector<UnfoldedStations::Entry>::const_iterator UnfoldedStations::find(std::uint32_t position) const {
  return std::ranges::lower_bound(entries_, position, {}, &Entry::position);
}

std::string_view UnfoldedStations::name_at(std::uint32_t position) const {
  const auto entry = find(position);
  const std::uint32_t start = entry == entries_.begin() ? 0 : entry[-1].name_end;
  return std::string_view(names_).substr(start, entry->name_end - start);
}

}  // namespace simwarp::line
