#include "models/line/layout/cut.hpp"

#include <algorithm>
#include <numeric>

#include "models/line/layout/route_links.hpp"
#include "models/line/plant/in_pieces.hpp"

namespace simwarp::line {
namespace {

// In machines. A plant that small is faster whole; in a larger one, sections of this size keep messages rare
// while snapshots and rollbacks stay cheap.
constexpr std::uint64_t largest_whole_plant = 128;
constexpr std::uint64_t usual_section = 50;
// In stations on routes, which are larger. They stay together beyond this only where no travel time parts
// them.
constexpr std::uint64_t usual_section_on_routes = 24;

double capacity_in_flow(const Plant& plant, const Flow& flow, std::uint32_t index) {
  const Station& station = plant.stations[index];
  Micros cycle = longest_cycle(station);
  if (flow.node(index).is_routed) {
    const auto steps = flow.steps_at(index);
    for (const std::uint32_t step : steps)
      cycle += flow.steps()[step].described->cycle.mean() / static_cast<double>(steps.size());
  }
  if (flow.node(index).pace != none) cycle = std::max(cycle, plant.paces[flow.node(index).pace].takt);
  if (!station.cycle && cycle == 0) return 0;  // it is on no route
  double rate = capacity_per_hour(station, cycle);
  if (const Fold* fold = plant.folds.after(index)) rate = std::min(rate, fold->least_capacity);
  if (const std::uint32_t shift = flow.node(index).shift; shift != none)
    rate *= plant.shifts[shift].share_on();
  return rate;
}

double sum_over(std::span<const std::uint32_t> supplies, const std::vector<double>& rates) {
  double sum = 0;
  for (const std::uint32_t supply : supplies) sum += rates[supply];
  return sum;
}

/// Going downstream, a station joins the groups that feed it, smallest first, for as long as they fit. A
/// group is known by its last member, which holds its size. Members are the held stations, and then pieces of
/// folds.
class Cutter {
 public:
  Cutter(const Plant& plant, const Flow& flow, std::uint32_t most_stations)
      : plant_(plant),
        flow_(flow),
        counts_machines_(most_stations == 0),
        limit_(counts_machines_ ? usual_section : most_stations),
        size_(flow.stations(), 1),
        joined_to_(flow.stations(), none),
        is_open_(flow.stations()) {
    for_each_index(flow.stations(), [&](std::uint32_t index) {
      if (!flow.node(index).is_routed) size_[index] = size_of(plant.stations[index].machines);
    });
  }

  Cut cut() && {
    std::uint64_t size = std::accumulate(size_.begin(), size_.end(), std::uint64_t{0});
    for (const Fold& fold : plant_.folds.all()) {
      for (std::uint32_t place = 0; place < fold.count && size <= largest_whole_plant; ++place)
        size += size_in(fold, place);
    }
    const bool is_whole = counts_machines_ && size <= largest_whole_plant;
    order_.reserve(flow_.stations());
    for (const std::uint32_t station : flow_.order()) add_station(station);
    if (!is_whole && !flow_.steps().empty()) join_along_routes();
    Cut cut{.of_station = is_whole ? std::vector<std::uint32_t>(size_.size()) : pack()};
    cut.sections = std::ranges::max(cut.of_station) + 1;
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece)
      pieces_[piece].second.section = cut.of_station[flow_.stations() + piece];
    cut.of_station.resize(flow_.stations());
    cut.of_fold = {plant_.folds.all().size(), pieces_};
    return cut;
  }

 private:
  std::uint64_t size_of(std::uint32_t machines) const {
    return counts_machines_ ? std::min<std::uint64_t>(machines, limit_ / 2) : 1;
  }

  std::uint64_t size_in(const Fold& fold, std::uint32_t place) const {
    return fold.sizes.empty() ? 1 : size_of(fold.sizes[place]);
  }

  void join(std::uint32_t feeder, std::uint32_t member) {
    if (!is_open_[feeder] || size_[member] + size_[feeder] > limit_) return;
    size_[member] += size_[feeder];
    joined_to_[feeder] = member;
    is_open_[feeder] = false;
  }

  void open(std::uint32_t member) {
    is_open_[member] = true;
    order_.push_back(member);
  }

  void add_station(std::uint32_t station) {
    feeders_.clear();
    for (const std::uint32_t supply : flow_.inputs(station)) {
      if (!flow_.is_source(supply) && is_open_[supply]) feeders_.push_back(supply);
    }
    // What takes from a fold comes right after it in the flow.
    if (!order_.empty() && order_.back() >= flow_.stations()) feeders_ = {order_.back()};
    std::ranges::sort(feeders_, {}, [&](std::uint32_t feeder) { return std::pair(size_[feeder], feeder); });
    for (const std::uint32_t feeder : feeders_) join(feeder, station);
    open(station);
    if (const Fold* fold = plant_.folds.after(station)) add_fold(*fold);
  }

  void add_fold(const Fold& fold) {
    const auto number = static_cast<std::uint32_t>(&fold - plant_.folds.all().data());
    for (std::uint32_t place = 0; place < fold.count;) {
      const std::uint32_t first = place++;
      const auto piece = static_cast<std::uint32_t>(size_.size());
      size_.push_back(size_in(fold, first));
      joined_to_.push_back(none);
      is_open_.push_back(false);
      join(order_.back(), piece);
      for (std::uint64_t& size = size_[piece]; place < fold.count && size + size_in(fold, place) <= limit_;)
        size += size_in(fold, place++);
      open(piece);
      pieces_.push_back({number, {place - first, none}});
    }
  }

  std::uint32_t group_of(std::uint32_t member) {
    std::uint32_t group = member;
    while (joined_to_[group] != none) group = joined_to_[group];
    while (member != group) member = std::exchange(joined_to_[member], group);
    return group;
  }

  void join_along_routes() {
    const std::uint64_t most = counts_machines_ ? largest_whole_plant : limit_;
    std::vector<std::uint32_t> place(size_.size());
    for (std::uint32_t each = 0; each < order_.size(); ++each) place[order_[each]] = each;
    for (const RouteLink& link : route_links(plant_, flow_, most)) {
      const auto [first, last] = std::ranges::minmax({group_of(link.from), group_of(link.to)}, {},
                                                     [&](std::uint32_t group) { return place[group]; });
      if (first == last || size_[first] + size_[last] > (link.takes_time ? limit_for(last) : most)) continue;
      size_[last] += size_[first];
      joined_to_[first] = last;
    }
  }

  std::uint64_t limit_for(std::uint32_t group) const {
    const bool is_routed = group < flow_.stations() && flow_.node(group).is_routed;
    return counts_machines_ && is_routed ? usual_section_on_routes : limit_;
  }

  /// Small groups that are neighbours in the flow share a section.
  std::vector<std::uint32_t> pack() const {
    std::vector<std::uint32_t> section(size_.size());
    std::uint32_t current = 0;
    std::uint64_t filled = 0;
    for (const std::uint32_t member : order_) {
      if (joined_to_[member] != none) continue;
      if (filled > 0 && filled + size_[member] > limit_for(member)) {
        ++current;
        filled = 0;
      }
      filled += size_[member];
      section[member] = current;
    }
    for (auto member = order_.rbegin(); member != order_.rend(); ++member) {
      if (joined_to_[*member] != none) section[*member] = section[joined_to_[*member]];
    }
    return section;
  }

  const Plant& plant_;
  const Flow& flow_;
  const bool counts_machines_;
  const std::uint64_t limit_;
  std::vector<std::uint64_t> size_;  // by member, like the next two
  std::vector<std::uint32_t> joined_to_;
  std::vector<bool> is_open_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> feeders_;
  std::vector<std::pair<std::uint32_t, Cut::Piece>> pieces_;  // with their folds
};

}  // namespace

Cut cut_into_sections(const Plant& plant, const Flow& flow, std::uint32_t most_stations) {
  return Cutter(plant, flow, most_stations).cut();
}

Micros longest_cycle(const Station& station) {
  Micros cycle = station.cycle.mean();
  for (const ProductCycle& own : station.details->product_cycles) cycle = std::max(cycle, own.cycle.mean());
  return cycle;
}

double capacity_per_hour(const Station& station, Micros cycle) {
  const double rate = station.machines * hour / std::max(cycle, 1.0);
  return station.mtbf ? rate * (station.mtbf.mean() / (station.mtbf.mean() + station.mttr.mean())) : rate;
}

std::vector<double> expected_rates(const Plant& plant, const Flow& flow) {
  std::vector<double> rates;
  rates.reserve(flow.supplies());
  rates.resize(flow.stations());
  for_each_index(flow.stations(),
                 [&](std::uint32_t index) { rates[index] = capacity_in_flow(plant, flow, index); });
  for (const Source& source : plant.sources) {
    double parts = source.at ? static_cast<double>(source.at->size()) : 0;
    if (source.book) {
      for (const Order& order : source.book->orders) parts += order.quantity;
    }
    if (const std::uint32_t caller =
            flow.caller_of(static_cast<std::uint32_t>(rates.size()) - flow.stations());
        caller != none)
      parts = rates[caller] * (plant.warmup + plant.length) / hour;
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
