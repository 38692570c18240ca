#include "models/line/layout/checks.hpp"

#include <algorithm>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
namespace {

bool takes_no_time(const Distribution& time) { return whole(time.mean()) == 0; }

void check_station(const Station& station, const Mix& mix) {
  if (!station.cycle) {
    if (mix.products.empty() || station.details->product_cycles.empty())
      refuse("cycle is empty; write a time such as 50s");
    for (const std::string& product : mix.products) {
      if (!cycle_for(station, product))
        refuse("there is no time for product {}; fill in cycle", quote(product));
    }
  }
  if (station.mtbf && !station.mttr)
    refuse("mtbf is given, but mttr is empty; write the time of a repair, such as 5min");
  if (station.mttr && !station.mtbf) {
    refuse("mttr is given, but mtbf is empty; write the time between failures, such as 100min");
  }
  if (station.mtbf && takes_no_time(station.mtbf)) {
    refuse("mtbf is 0; write a time above 0, or leave mtbf and mttr empty for a machine that never fails");
  }
  if (station.start_with > station.buffer_after) {
    refuse("start_with is {}, but buffer_after has only {} places; the parts must fit", station.start_with,
           station.buffer_after);
  }
}

void check_stock(const Stock& stock) {
  if (stock.reorder_at.has_value() != stock.order_up_to.has_value()) {
    refuse(
        "reorder_at and order_up_to go together; give both, or neither for a stock that is never refilled");
  }
  if (!stock.order_up_to && !stock.initial)
    refuse("it is empty for ever; give initial, or reorder_at and order_up_to");
  if (stock.order_up_to && *stock.order_up_to <= *stock.reorder_at) {
    refuse("order_up_to is {}, and must be above reorder_at, which is {}", *stock.order_up_to,
           *stock.reorder_at);
  }
}

void check_source(const Source& source) {
  if (static_cast<bool>(source.every) == static_cast<bool>(source.at)) {
    refuse(R"(give either every, as in every = "1min", or at, as in at = [0, "10s"])");
  }
  if (source.every && takes_no_time(source.every))
    refuse("every is 0, so time would never pass; write a time above 0");
}

void check_links(const Plant& plant, const Flow& flow, std::uint32_t index,
                 const std::vector<std::uint32_t>& position) {
  const Station& station = plant.stations[index];
  const Flow::Node& node = flow.node(index);
  const auto check_demand = [&](std::string_view column, const CrewDemand& demand, std::uint32_t crew) {
    if (crew == none || demand.count <= plant.crews[crew].size) return;
    refuse("{} asks for {} of {}, a crew of {}; ask for fewer, or raise its size", column, demand.count,
           quote(demand.crew), plant.crews[crew].size);
  };
  check_demand("workers", station.details->workers, node.workers);
  check_demand("repair_crew", station.details->repair_crew, node.repair_crew);
  if (station.details->travel > 0 && station.buffer_after == 0 && !flow.delivers(index)) {
    refuse("travel is {}, but buffer_after is 0; a conveyor needs at least one place",
           format_duration(station.details->travel));
  }
  if (node.rework_at != none && (flow.is_source(node.rework_at) ||
                                 (node.rework_at > index && position[node.rework_at] > position[index]))) {
    refuse("rework_at is {}, and must be an earlier station", quote(station.details->rework_at));
  }
}

void check_starting_parts(const Plant& plant, const Flow& flow) {
  std::int64_t parts = 0;
  std::int64_t products = 0;
  for (std::uint32_t index = 0; index < flow.stations(); ++index) {
    if (flow.delivers(index)) continue;
    parts += plant.stations[index].start_with;
    if (flow.carries_products(index)) products += plant.stations[index].start_with;
  }
  if (parts > limits::starting_parts) {
    refuse("{}: start_with adds up to {} parts; the limit is {}", plant.station_file, parts,
           limits::starting_parts);
  }
  if (products > plant.wip_limit) {
    refuse("{}: wip_limit is {}, but start_with puts {} products in the line; each needs a pallet",
           plant.file, plant.wip_limit, products);
  }
}

/// Finds stations that would make parts without end in one instant: they take no time, and nothing that does
/// take time holds them back, upstream or downstream. Starts from all that take no time, and strikes them
/// off.
class EndlessInstant {
 public:
  EndlessInstant(const Plant& plant, const Flow& flow)
      : plant_(plant),
        flow_(flow),
        endless_(flow.supplies()),
        endless_choices_(flow.need_count()),
        endless_takers_(flow.supplies()) {
    for (std::uint32_t index = 0; index < flow.stations(); ++index) {
      if (!is_instant(index)) continue;
      endless_[index] = true;
      open_.push_back(index);
      count_links(index, 1);
    }
    while (!open_.empty()) {
      const std::uint32_t index = open_.back();
      open_.pop_back();
      if (!endless_[index] || (is_fed(index) && is_drained(index))) continue;
      endless_[index] = false;
      count_links(index, -1);
    }
  }

  std::uint32_t first() const {
    const auto found = std::find(endless_.begin(), endless_.end(), true);
    return found == endless_.end() ? none : static_cast<std::uint32_t>(found - endless_.begin());
  }

 private:
  bool is_instant(std::uint32_t index) const {
    const Station& station = plant_.stations[index];
    const std::vector<std::string>& products = plant_.mix.products;
    bool instant = !products.empty() || takes_no_time(station.cycle);
    std::size_t made = 0;
    for (std::size_t product = 0; instant && product < products.size(); ++product) {
      if (!plant_.mix.shares.empty() && plant_.mix.shares[product] == 0) continue;
      instant = takes_no_time(cycle_for(station, products[product]));
      ++made;
    }
    for (const Flow::StockNeed need : flow_.stock_needs(index)) {
      const Stock& stock = plant_.stocks[need.stock];
      instant = instant && stock.order_up_to && takes_no_time(stock.lead_time);
    }
    return instant && (made < 2 || takes_no_time(station.details->setup));
  }

  void count_links(std::uint32_t index, int change) {
    const Station& station = plant_.stations[index];
    if (station.details->travel == 0 && station.details->scrap < 1) {
      for (const Flow::Taker taker : flow_.takers(index)) {
        endless_choices_[taker.need] += change;
        if (endless_choices_[taker.need] == 0) open_.push_back(taker.station);
      }
    }
    for (const std::uint32_t supply : flow_.inputs(index)) {
      endless_takers_[supply] += change;
      if (endless_takers_[supply] == 0) open_.push_back(supply);
    }
  }

  bool is_fed(std::uint32_t index) const {
    const auto needs = flow_.needs(index);
    return std::all_of(needs.begin(), needs.end(),
                       [&](Flow::Need need) { return endless_choices_[need.id] > 0; });
  }

  bool is_drained(std::uint32_t index) const {
    const Station& station = plant_.stations[index];
    const bool on_pallets = plant_.wip_limit != unlimited && flow_.carries_products(index);
    return flow_.delivers(index) || station.details->scrap == 1 ||
           (station.buffer_after == unlimited && !on_pallets) ||
           (station.details->travel == 0 && endless_takers_[index] > 0);
  }

  const Plant& plant_;
  const Flow& flow_;
  std::vector<bool> endless_;
  std::vector<int> endless_choices_;
  std::vector<int> endless_takers_;
  std::vector<std::uint32_t> open_;
};

}  // namespace

void check_values(const Plant& plant) {
  if (plant.stations.empty())
    refuse("{}: there are no stations; add a row such as press,50s", plant.station_file);
  if (plant.length <= 0 || plant.warmup + plant.length > limits::duration) {
    refuse("{}: length is {} and warmup {}; length must be above 0, and both together at most {}d",
           plant.file, format_duration(plant.length), format_duration(plant.warmup), limits::duration / day);
  }
  std::int64_t machines = 0;
  for (const Station& station : plant.stations) {
    at_place([&] { return place_of(plant, station); }, [&] { check_station(station, plant.mix); });
    machines += station.machines;
  }
  if (machines > limits::all_machines) {
    refuse("{}: there are {} machines; the limit is {}", plant.station_file, machines, limits::all_machines);
  }
  const auto in_table = [&](std::string_view section, const std::string& name, const auto& check) {
    at_place([&] { return fmt::format("{}: {}.{}", plant.file, section, printable(name)); }, check);
  };
  for (const Stock& stock : plant.stocks) in_table("stocks", stock.name, [&] { check_stock(stock); });
  for (const Source& source : plant.sources) in_table("sources", source.name, [&] { check_source(source); });
  for (const Crew& crew : plant.crews) {
    if (crew.size == 0)
      refuse("{}: crews.{}: it has no size; write such as size = 2", plant.file, printable(crew.name));
  }
}

void check_flow(const Plant& plant, const Flow& flow) {
  std::vector<std::uint32_t> position(flow.stations());
  for (std::uint32_t i = 0; i < flow.stations(); ++i) position[flow.order()[i]] = i;
  for (std::uint32_t index = 0; index < flow.stations(); ++index) {
    at_place([&] { return place_of(plant, plant.stations[index]); },
             [&] { check_links(plant, flow, index, position); });
  }
  check_starting_parts(plant, flow);
  if (const std::uint32_t index = EndlessInstant(plant, flow).first(); index != none) {
    refuse(
        "{}: cycle is 0 and nothing holds the station back, so time would never pass; write a time above 0",
        place_of(plant, plant.stations[index]));
  }
}

}  // namespace simwarp::line
