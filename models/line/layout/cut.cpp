#include "models/line/layout/cut.hpp"

#include <algorithm>
#include <numeric>

#include "models/line/in_pieces.hpp"

namespace simwarp::line {
namespace {

// In machines. A plant that small is faster whole; in a larger one, sections of this size keep messages rare
// while snapshots and rollbacks stay cheap.
constexpr std::uint64_t largest_whole_plant = 128;
constexpr std::uint64_t usual_section = 50;

double capacity_per_hour(const Plant& plant, const Flow& flow, std::uint32_t index) {
  const Station& station = plant.stations[index];
  double cycle = station.cycle.mean();
  for (const ProductCycle& own : station.details->product_cycles) cycle = std::max(cycle, own.cycle.mean());
  if (flow.node(index).is_routed) {
    const auto steps = flow.steps_at(index);
    for (const std::uint32_t step : steps)
      cycle += flow.steps()[step].described->cycle.mean() / static_cast<double>(steps.size());
  }
  if (flow.node(index).pace != none) cycle = std::max(cycle, plant.paces[flow.node(index).pace].takt);
  if (!station.cycle && cycle == 0) return 0;  // it is on no route
  double rate = station.machines * hour / std::max(cycle, 1.0);
  if (station.mtbf) rate *= station.mtbf.mean() / (station.mtbf.mean() + station.mttr.mean());
  if (const std::uint32_t shift = flow.node(index).shift; shift != none)
    rate *= plant.shifts[shift].share_on();
  return rate;
}

double sum_over(std::span<const std::uint32_t> supplies, const std::vector<double>& rates) {
  double sum = 0;
  for (const std::uint32_t supply : supplies) sum += rates[supply];
  return sum;
}

}  // namespace

std::vector<std::uint32_t> cut_into_sections(const Plant& plant, const Flow& flow,
                                             std::uint32_t most_stations) {
  const std::uint64_t limit = most_stations > 0 ? most_stations : usual_section;
  std::vector<std::uint64_t> size(flow.stations(), 1);
  std::vector<std::uint32_t> section(flow.stations());
  if (most_stations == 0) {
    for_each_index(flow.stations(), [&](std::uint32_t index) {
      // Routes go to and fro, so most moves would cross a border: such stations stay together for longer.
      if (!flow.node(index).is_routed)
        size[index] = std::min<std::uint64_t>(plant.stations[index].machines, limit / 2);
    });
    if (std::accumulate(size.begin(), size.end(), std::uint64_t{0}) <= largest_whole_plant) return section;
  }

  // Going downstream, a station joins the groups that feed it, smallest first, for as long as they fit. A
  // group is known by its last station, which holds its size.
  std::vector<std::uint32_t> joined_to(flow.stations(), none);
  std::vector<bool> is_open(flow.stations());
  std::vector<std::uint32_t> feeders;
  for (const std::uint32_t station : flow.order()) {
    feeders.clear();
    for (const std::uint32_t supply : flow.inputs(station)) {
      if (!flow.is_source(supply) && is_open[supply]) feeders.push_back(supply);
    }
    std::sort(feeders.begin(), feeders.end(), [&](std::uint32_t a, std::uint32_t b) {
      return std::pair(size[a], a) < std::pair(size[b], b);
    });
    for (const std::uint32_t feeder : feeders) {
      if (!is_open[feeder] || size[station] + size[feeder] > limit) continue;
      size[station] += size[feeder];
      joined_to[feeder] = station;
      is_open[feeder] = false;
    }
    is_open[station] = true;
  }

  // Small groups that are neighbours in the flow share a section.
  std::uint32_t current = 0;
  std::uint64_t filled = 0;
  for (const std::uint32_t station : flow.order()) {
    if (joined_to[station] != none) continue;
    if (filled + size[station] > limit) {
      ++current;
      filled = 0;
    }
    filled += size[station];
    section[station] = current;
  }
  for (auto station = flow.order().rbegin(); station != flow.order().rend(); ++station) {
    if (joined_to[*station] != none) section[*station] = section[joined_to[*station]];
  }
  return section;
}

std::vector<double> expected_rates(const Plant& plant, const Flow& flow) {
  std::vector<double> rates;
  rates.reserve(flow.supplies());
  rates.resize(flow.stations());
  for_each_index(flow.stations(),
                 [&](std::uint32_t index) { rates[index] = capacity_per_hour(plant, flow, index); });
  for (const Source& source : plant.sources) {
    double parts = source.at ? static_cast<double>(source.at->size()) : 0;
    if (source.book) {
      for (const Order& order : source.book->orders) parts += order.quantity;
    }
    rates.push_back(source.every ? hour / source.every.mean() : parts * hour / (plant.warmup + plant.length));
  }
  // No station works faster than it is fed ...
  for (const std::uint32_t station : flow.order()) {
    for (const Flow::Need need : flow.needs(station)) {
      rates[station] = std::min(rates[station], sum_over(flow.choices(need), rates) / need.count);
    }
  }
  // ... nor faster than its parts are taken.
  std::vector<double> demand(flow.supplies());
  for (auto station = flow.order().rbegin(); station != flow.order().rend(); ++station) {
    if (demand[*station] > 0 && plant.stations[*station].buffer_after != unlimited) {
      rates[*station] = std::min(rates[*station], demand[*station]);
    }
    for (const Flow::Need need : flow.needs(*station)) {
      const double offered = sum_over(flow.choices(need), rates);
      for (const std::uint32_t supply : flow.choices(need)) {
        if (offered > 0) demand[supply] += rates[*station] * need.count * rates[supply] / offered;
      }
    }
  }
  return rates;
}

}  // namespace simwarp::line
