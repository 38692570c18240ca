#include "models/line/layout/carrier_check.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "models/line/layout/product_reach.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

constexpr int most_carriers_of_a_part = 2;

class CarrierTracker {
 public:
  CarrierTracker(const Plant& plant, const Flow& flow, const Recipes& recipes)
      : plant_(plant), flow_(flow), recipes_(recipes) {}

  void follow_all() {
    const ProductReach reach(plant_, flow_);
    for (const Flow::CarrierLoop loop : flow_.carrier_loops()) {
      if (!flow_.node(loop.take).is_routed) come({loop.take, none, 0}, reach.at(loop.take));
    }
    for (std::uint32_t product = 0; product < plant_.products.size(); ++product) {
      if (!plant_.products[product].route.empty()) come_to_step(flow_.first_step(product), 0);
    }
    while (!open_.empty()) {
      const Arrival arrival = open_.back();
      open_.pop_back();
      arrival.step == none ? pass_station(arrival) : pass_step(arrival);
    }
  }

 private:
  using CarrierSet = std::uint64_t;

  struct Arrival {
    std::uint32_t station, step;
    CarrierSet carriers;
    auto operator<=>(const Arrival&) const = default;
  };

  void come(const Arrival& arrival, const ProductSet& products) {
    ProductSet& known = seen_[arrival];
    if ((products & ~known).any()) open_.push_back(arrival);
    known |= products;
  }

  void come_to_step(std::uint32_t first, CarrierSet carriers) {
    for (std::uint32_t step = first; step < flow_.row_of(first).end; ++step)
      come({flow_.steps()[step].station, step, carriers}, ProductSet().set(flow_.steps()[step].product));
  }

  CarrierSet after(std::uint32_t station, CarrierSet carriers) const {
    CarrierSet freed = 0;
    for (std::size_t index = 0; index < plant_.carriers.size(); ++index) {
      if (flow_.carrier_loops()[index].take == station) carriers |= CarrierSet{1} << index;
      if (flow_.carrier_loops()[index].free == station) freed |= CarrierSet{1} << index;
    }
    if (std::popcount(carriers) <= most_carriers_of_a_part) return carriers & ~freed;
    std::vector<std::string_view> names;
    for (; carriers != 0; carriers &= carriers - 1)
      names.emplace_back(plant_.carriers[static_cast<std::size_t>(std::countr_zero(carriers))].name);
    refuse("{}: a part would be on {} carriers at once ({}); the limit is two, so free one earlier",
           place_of(plant_, plant_.stations[station]), names.size() == 3 ? "three" : "more", list_of(names));
  }

  void hand_on(std::uint32_t station, CarrierSet carriers, const ProductSet& products) {
    for (const Flow::Taker taker : carriers == 0 ? std::span<const Flow::Taker>() : flow_.takers(station)) {
      if (!flow_.takes_as_main(taker)) continue;
      const ProductSet* only = flow_.products_taken({1, taker.need}, station);
      come({taker.station, none, carriers}, only != nullptr ? products & *only : products);
    }
  }

  void pass_station(const Arrival& arrival) {
    const ProductSet products = seen_[arrival];
    const CarrierSet carriers = after(arrival.station, arrival.carriers);
    hand_on(arrival.station, carriers, products);
    const std::uint32_t back = flow_.node(arrival.station).rework_at;
    if (back != none && plant_.stations[arrival.station].details->rework > 0)
      come({back, none, carriers}, products);
  }

  // A part on a paced line passes all its stations, whether or not its route names them.
  CarrierSet after_step(const Arrival& arrival, std::uint32_t first, std::uint32_t end) const {
    const std::uint32_t pace = flow_.node(arrival.station).pace;
    if (pace == none) return after(arrival.station, arrival.carriers);
    const auto line = flow_.paced_stations(pace);
    const auto place_in_line = [&](std::uint32_t step) {
      return std::ranges::find(line, flow_.steps()[step].station);
    };
    const auto here = place_in_line(arrival.step);
    const bool came_along = arrival.step > first && place_in_line(arrival.step - 1) < here;
    const bool goes_along = arrival.step + 1 < end && place_in_line(arrival.step + 1) > here &&
                            place_in_line(arrival.step + 1) != line.end();
    CarrierSet carriers = arrival.carriers;
    for (auto station = came_along ? here : line.begin();
         station != (goes_along ? place_in_line(arrival.step + 1) : line.end()); ++station)
      carriers = after(*station, carriers);
    return carriers;
  }

  void pass_step(const Arrival& arrival) {
    const std::uint32_t product = flow_.steps()[arrival.step].product;
    const std::uint32_t first = flow_.first_step(product);
    const std::uint32_t end = flow_.first_step(product + 1);
    const Recipe& recipe = recipes_.of_step(arrival.step);
    const auto next = static_cast<std::uint32_t>(flow_.row_of(arrival.step).end);
    const bool is_last = next == end;
    const bool is_paced = flow_.node(arrival.station).pace != none;
    if (recipe.visit < 1 && !is_paced && !is_last) come_to_step(next, arrival.carriers);
    if (recipe.visit == 0 && !is_paced) return;
    const CarrierSet carriers = after_step(arrival, first, end);
    if (recipe.rework > 0 && recipe.rework_step != none) come_to_step(first + recipe.rework_step, carriers);
    is_last ? hand_on(arrival.station, carriers, ProductSet().set(product)) : come_to_step(next, carriers);
  }

  const Plant& plant_;
  const Flow& flow_;
  const Recipes& recipes_;
  std::map<Arrival, ProductSet> seen_;
  std::vector<Arrival> open_;
};

}  // namespace

void check_carriers(const Plant& plant, const Flow& flow, const Recipes& recipes) {
  if (std::ssize(plant.carriers) > most_carriers_of_a_part) CarrierTracker(plant, flow, recipes).follow_all();
}

}  // namespace simwarp::line
