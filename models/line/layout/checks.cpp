#include "models/line/layout/checks.hpp"

#include <algorithm>
#include <set>

#include "models/line/layout/shop_checks.hpp"
#include "models/line/plant/in_pieces.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

bool takes_no_time(const Distribution& time) { return whole(time.mean()) == 0; }

void check_bins(const Stock& stock) {
  if (stock.bin == 0 || stock.bins == 0)
    refuse("it needs the items in a bin and the number of bins, as in bin = 20 and bins = 2");
  if (stock.by.empty())
    refuse(R"(nobody brings its bins; describe a vehicle under [vehicles.NAME], and write by = "NAME" here)");
  if (stock.initial || stock.reorder_at || stock.order_up_to || stock.lead_time || stock.quantity > 0 ||
      stock.deliver_every > 0)
    refuse(
        "its bins start full and are refilled by {}; leave out initial, reorder_at, order_up_to, lead_time, "
        "deliver_every and quantity",
        quote(stock.by));
}

void check_failures(const Distribution& mtbf, const Distribution& mttr) {
  if (mtbf && !mttr) refuse("mtbf is given, but mttr is empty; write the time of a repair, such as 5min");
  if (mttr && !mtbf)
    refuse("mttr is given, but mtbf is empty; write the time between failures, such as 100min");
  if (mtbf && takes_no_time(mtbf))
    refuse("mtbf is 0; write a time above 0, or leave mtbf and mttr empty for a machine that never fails");
}

void check_fleet(const Fleet& fleet) {
  if (fleet.count == 0 || !fleet.drive)
    refuse(R"(it needs a count and the time of a drive, as in count = 1 and drive = "1min")");
  check_failures(fleet.mtbf, fleet.mttr);
}

void check_holidays(const Plant& plant) {
  const auto has_own = [](const Shift& shift) { return !shift.pattern().holidays.empty(); };
  if (plant.holidays.empty() && std::ranges::none_of(plant.shifts, has_own)) return;
  if (!plant.start)
    refuse(
        "{}: holidays are dates, and the plant has no start; write such as start = 2026-03-02T06:00:00 under "
        "[line]",
        plant.file);
  if (plant.shifts.empty())
    refuse(
        "{}: holidays take out shifts, and the plant has none; give its stations a shift, if only one that "
        "is always on",
        plant.file);
}

void check_stock(const Stock& stock) {
  if (stock.bin > 0 || stock.bins > 0 || !stock.by.empty()) return check_bins(stock);
  if (stock.reorder_at.has_value() != stock.order_up_to.has_value()) {
    refuse(
        "reorder_at and order_up_to go together; give both, or neither for a stock that is never refilled");
  }
  if ((stock.deliver_every > 0) != (stock.quantity > 0))
    refuse(R"(deliver_every and quantity go together, as in deliver_every = "2h" and quantity = 120)");
  if (stock.quantity > 0 && stock.order_up_to)
    refuse("it is refilled in two ways; give reorder_at and order_up_to, or deliver_every and quantity");
  if (!stock.order_up_to && !stock.initial && stock.quantity == 0)
    refuse("it is empty for ever; give initial, or reorder_at and order_up_to");
  if (stock.order_up_to && *stock.order_up_to <= *stock.reorder_at) {
    refuse("order_up_to is {}, and must be above reorder_at, which is {}", *stock.order_up_to,
           *stock.reorder_at);
  }
}

void check_source(const Source& source) {
  if ((source.every ? 1 : 0) + (source.at ? 1 : 0) + (source.book ? 1 : 0) + (source.is_endless ? 1 : 0) +
          (source.called_by.empty() ? 0 : 1) !=
      1) {
    refuse(
        R"(give either every, as in every = "1min", or at, as in at = [0, "10s"], or a file of orders, or called_by)");
  }
  if (source.book && !source.mix.empty()) refuse("its orders name the products, so it can have no mix");
  if (!source.called_by.empty() && !(source.mix.empty() && source.shift.empty()))
    refuse("{} says which parts it releases and when, so it can have no mix or shift",
           quote(source.called_by));
  if (source.every && takes_no_time(source.every))
    refuse("every is 0, so time would never pass; write a time above 0");
}

void check_links(const Plant& plant, const Flow& flow, std::uint32_t index,
                 const std::vector<std::uint32_t>& position) {
  const Station& station = plant.stations[index];
  const Flow::Node& node = flow.node(index);
  if (station.details->travel > 0 && station.buffer_after == 0 && !flow.delivers(index)) {
    refuse("travel is {}, but buffer_after is 0; a conveyor needs at least one place",
           format_duration(station.details->travel));
  }
  if (!station.details->accumulates && node.is_routed && flow.delivers(index))
    refuse(
        "accumulate is no, but on a route parts travel each on their own; a chain leads to a station that "
        "takes from this one");
  if (node.rework_at == none) return;
  if (flow.is_source(node.rework_at) || node.is_routed != flow.node(node.rework_at).is_routed ||
      (!node.is_routed && node.rework_at > index && position[node.rework_at] > position[index])) {
    refuse("rework_at is {}, and must be an earlier station", quote(station.details->rework_at));
  }
}

void check_starting_parts(const Plant& plant, const Flow& flow) {
  const auto parts_at = [&](std::uint32_t index) {
    return flow.delivers(index) ? 0 : plant.starting_parts(index);
  };
  const std::int64_t parts = sum_of(flow.stations(), parts_at);
  const std::int64_t products = sum_of(flow.stations(), [&](std::uint32_t index) {
    return flow.carries_products(index) ? parts_at(index) : 0;
  });
  if (parts > limits::all_starting_parts) {
    refuse("{}: start_with adds up to {} parts; the limit is {}", plant.station_file, parts,
           limits::all_starting_parts);
  }
  if (products > plant.wip_limit) {
    refuse("{}: wip_limit is {}, but start_with puts {} products in the line; each needs a pallet",
           plant.file, plant.wip_limit, products);
  }
}

void check_folds(const Plant& plant, const Flow& flow) {
  for (const Fold& fold : plant.folds.all()) {
    for (const std::uint32_t station : {fold.station, fold.station + 1}) {
      if (!flow.has_plain_input(station) || flow.inputs(station).front() != station - 1)
        refuse("{}: its run of stations cannot be folded", place_of(plant, plant.stations[station]));
    }
  }
}

/// Finds stations that would make parts without end in one instant: they take no time, and nothing that does
/// take time holds them back, upstream or downstream. Starts from all that take no time, and strikes them
/// off.
class EndlessInstant {
 public:
  EndlessInstant(const Plant& plant, const Flow& flow) : plant_(plant), flow_(flow) {
    for (const std::uint32_t product : plant.mix.products()) products_.insert(product);
    const auto instant =
        indices_where(flow.stations(), [this](std::uint32_t index) { return is_instant(index); });
    if (instant.empty()) return;
    endless_.resize(flow.supplies());
    endless_choices_.resize(flow.need_count());
    endless_takers_.resize(flow.supplies());
    for (const std::uint32_t index : instant) {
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
    const Flow::Node& node = flow_.node(index);
    if (node.pace != none || !(node.from_raw || node.from_first_need)) return false;
    bool instant = !products_.empty() || takes_no_time(station.cycle);
    for (const std::uint32_t product : products_)
      instant = instant && takes_no_time(cycle_for(station, plant_.products[product].name));
    for (std::size_t loop = 0; instant && loop < plant_.carriers.size(); ++loop)
      instant = flow_.carrier_loops()[loop].take != index || takes_no_time(plant_.carriers[loop].way_back);
    for (const Flow::StockNeed need : flow_.stock_needs(index)) {
      const Stock& stock = plant_.stocks[need.stock];
      const auto is_prompt = [](const Fleet& fleet) {
        return fleet.every == 0 && !fleet.drive.matrix && takes_no_time(fleet.drive.time) &&
               takes_no_time(fleet.handle);
      };
      instant = instant && (stock.bin > 0 ? is_prompt(plant_.fleets[flow_.fleet_of(need.stock)])
                                          : stock.order_up_to && takes_no_time(stock.lead_time));
    }
    const auto is_worked_on = [&](std::uint32_t product) {
      return static_cast<bool>(cycle_for(station, plant_.products[product].name));
    };
    return instant &&
           (std::ranges::count_if(products_, is_worked_on) < 2 || takes_no_time(station.details->setup));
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
  std::set<std::uint32_t> products_;  // that come from raw
  std::vector<bool> endless_;
  std::vector<int> endless_choices_;
  std::vector<int> endless_takers_;
  std::vector<std::uint32_t> open_;
};

}  // namespace

void check_station(const Station& station, const Plant& plant) {
  if (!station.cycle && !plant.has_routes() &&
      (plant.products.empty() || station.details->product_cycles.empty()))
    refuse("cycle is empty; write a time such as 50s");
  for (const Service& service : station.details->services) check_service(service);
  check_failures(station.mtbf, station.mttr);
  if (station.start_with > station.buffer_after) {
    refuse("start_with is {}, but buffer_after has only {} places; the parts must fit", station.start_with,
           station.buffer_after);
  }
}

void check_window(const Plant& plant) {
  if (plant.length <= 0 || plant.warmup + plant.length > limits::duration) {
    refuse("{}: length is {} and warmup {}; length must be above 0, and both together at most {}d",
           plant.file, format_duration(plant.length), format_duration(plant.warmup), limits::duration / day);
  }
}

void check_values(const Plant& plant) {
  if (plant.stations.empty())
    refuse("{}: there are no stations; add a row such as press,50s", plant.station_file);
  check_window(plant);
  std::int64_t machines = sum_of(plant.stations.size(), [&](std::uint32_t index) {
    const Station& station = plant.stations[index];
    at_place([&] { return place_of(plant, station); }, [&] { check_station(station, plant); });
    return station.machines;
  });
  for (const Fold& fold : plant.folds.all()) machines += fold.machines;
  if (machines > limits::all_machines) {
    refuse("{}: there are {} machines; the limit is {}", plant.station_file, machines, limits::all_machines);
  }
  const auto in_table = [&](std::string_view section, const std::string& name, const auto& check) {
    at_place([&] { return place_of(plant, section, name); }, check);
  };
  for (const Stock& stock : plant.stocks) in_table("stocks", stock.name, [&] { check_stock(stock); });
  for (const Source& source : plant.sources) in_table("sources", source.name, [&] { check_source(source); });
  for (const Fleet& fleet : plant.fleets) in_table("vehicles", fleet.name, [&] { check_fleet(fleet); });
  check_holidays(plant);
  check_shop_values(plant);
  for (const Crew& crew : plant.crews) {
    if (crew.size == 0 && crew.by_shift.empty())
      refuse("{}: crews.{}: it has no size; write such as size = 2", plant.file, printable(crew.name));
  }
}

void check_flow(const Plant& plant, const Flow& flow) {
  std::vector<std::uint32_t> position(flow.stations());
  for_each_index(flow.stations(), [&](std::uint32_t place) { position[flow.order()[place]] = place; });
  for_each_index(flow.stations(), [&](std::uint32_t index) {
    at_place([&] { return place_of(plant, plant.stations[index]); },
             [&] { check_links(plant, flow, index, position); });
  });
  check_folds(plant, flow);
  check_starting_parts(plant, flow);
  check_shop_flow(plant, flow);
  if (const std::uint32_t index = EndlessInstant(plant, flow).first(); index != none) {
    refuse(
        "{}: cycle is 0 and nothing holds the station back, so time would never pass; write a time above 0",
        place_of(plant, plant.stations[index]));
  }
}

}  // namespace simwarp::line
