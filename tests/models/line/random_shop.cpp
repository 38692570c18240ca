#include "tests/models/line/random_shop.hpp"

#include <fmt/format.h>

#include <simwarp/simwarp.hpp>

#include "models/line/loading/load.hpp"
#include "tests/models/line/random_plant.hpp"

namespace simwarp::line::testing {
namespace {

class ShopMaker {
 public:
  explicit ShopMaker(Random& random) : random_(random) {}

  Plant with_flow_table() && {
    plant_ = random_plant(random_.randint(0, 1'000'000'000), Ties::many);
    set("mix", "2*A + B");
    if (chance(0.4)) add_pace();
    for (const Station& station : std::vector(plant_.stations)) {
      if (station.details->pace.empty() && chance(0.5)) add_choices(station.name);
      if (chance(0.08)) set(station.name + ".cycle.B", "skip");
      if (chance(0.15)) set(station.name + ".match", "product");
    }
    return finish();
  }

  Plant with_routes() && {
    plant_.file = plant_.station_file = plant_.route_file = "random";
    plant_.warmup = pick(0, 2) * 50 * second;
    plant_.length = 1000 * second;
    set("mix", chance(0.5) ? "2*A + B" : "A:60% + B:40%");
    plant_.crews.push_back({.name = "ops", .size = 2U + pick(0, 1)});
    plant_.stocks.push_back({.name = "screws", .initial = 5, .reorder_at = 3, .order_up_to = 20});
    const int stations = pick(2, 7);
    for (int index = 0; index < stations; ++index) add_routed_station(fmt::format("s{}", index));
    add_route("A", stations);
    add_route("B", stations);
    plant_.sources.push_back({.name = "jobs"});
    set("jobs.every", time(15));
    if (chance(0.3)) set("wip_limit", std::to_string(pick(4, 12)));
    return finish();
  }

 private:
  bool chance(double share) { return random_.draw(share); }
  int pick(int low, int high) { return static_cast<int>(random_.randint(low, high)); }
  void set(const std::string& field, const std::string& value) { set_field(plant_, field, value); }
  std::string any_station() { return plant_.stations[pick(0, last_station())].name; }
  int last_station() const { return static_cast<int>(plant_.stations.size()) - 1; }

  std::string one_of(std::initializer_list<const char*> values) {
    return std::data(values)[pick(0, static_cast<int>(values.size()) - 1)];
  }

  std::string time(int typical) {
    const int mean = pick(typical / 2 + 1, 2 * typical);
    return chance(0.6) ? fmt::format("fixed({})", mean) : fmt::format("exp({})", mean);
  }

  void add_routed_station(const std::string& name) {
    plant_.stations.emplace_back().name = name;
    if (chance(0.4)) set(name + ".machines", std::to_string(pick(2, 3)));
    if (chance(0.2)) set(name + ".buffer_before", std::to_string(pick(0, 4)));
    if (chance(0.25)) set(name + ".workers", "ops");
    if (chance(0.2)) set(name + ".setup", time(2));
    if (chance(0.15)) set(name + ".shift", "early");
    if (chance(0.3)) {
      set(name + ".mtbf", time(40));
      set(name + ".mttr", time(4));
      if (chance(0.4)) set(name + ".failure_clock", "calendar");
      if (chance(0.3)) set(name + ".repair_crew", "ops");
    }
    if (chance(0.5)) add_choices(name);
  }

  void add_route(const std::string& product, int stations) {
    std::vector<Step>& route = plant_.products[product == "A" ? 0 : 1].route;
    for (int index = 0, steps = pick(1, 8); index < steps; ++index) {
      route.push_back(
          {.name = fmt::format("op{}", index), .station = fmt::format("s{}", pick(0, stations - 1))});
      const std::string step = fmt::format("{}.op{}.", product, index);
      set(step + "cycle", index > 0 && chance(0.1) ? "0" : time(3));
      if (chance(0.25)) set(step + "travel", time(3));
      if (chance(0.15)) set(step + "visit", "50%");
      if (chance(0.1)) set(step + "with", "2*screws");
      if (chance(0.1)) set(step + "scrap", "10%");
      if (chance(0.1)) set(step + "setup_as", one_of({"none", "A", "B"}));
      if (chance(0.15)) {
        set(step + "rework", "20%");
        if (chance(0.6)) set(step + "rework_at", fmt::format("op{}", pick(0, index)));
      }
    }
  }

  void add_choices(const std::string& name) {
    if (chance(0.5))
      set(name + ".pick", one_of({"priority", "due", "shortest", "least_slack", "same_product, priority",
                                  "-priority, -fifo", "-least_slack, due"}));
    if (chance(0.3)) {
      set(name + ".batch", one_of({"2", "1..3", "2..4"}));
      if (chance(0.6)) set(name + ".batch_wait", std::to_string(pick(0, 10)));
    }
    if (chance(0.1)) set(name + ".makes", "2");
    if (chance(0.25)) {
      set(name + (chance(0.6) ? ".service_every" : ".service_after"), std::to_string(pick(20, 60)));
      set(name + ".service", time(3));
    }
  }

  void add_pace() {
    plant_.paces.push_back({"belt", pick(2, 8) * second, chance(0.3) ? "early" : ""});
    for (int index = 0, stations = pick(1, 4); index < stations; ++index) {
      const std::string name = plant_.stations.emplace_back().name = fmt::format("p{}", index);
      set(name + ".cycle", time(3));
      set(name + ".pace", "belt");
      if (chance(0.2)) set(name + ".scrap", "10%");
      if (chance(0.3)) {
        set(name + ".mtbf", time(40));
        set(name + ".mttr", time(4));
      }
    }
    if (chance(0.5)) {
      plant_.stations.emplace_back().name = "after";
      set("after.cycle", time(3));
    }
  }

  void add_orders(Source& source) {
    auto book = std::make_shared<OrderBook>();
    for (int index = 0, orders = pick(3, 30); index < orders; ++index) {
      const Micros release = pick(0, 800) * second;
      book->orders.push_back({.name = fmt::format("{}-{}", source.name, index),
                              .product = static_cast<std::uint32_t>(pick(0, 1)),
                              .quantity = static_cast<std::uint32_t>(pick(1, 5)),
                              .release = release,
                              .due = release + pick(10, 200) * second});
    }
    source = {.name = source.name, .book = book};
  }

  void add_people() {
    plant_.crews.push_back({.name = "spare", .size = 1});
    for (const Station& station : std::vector(plant_.stations)) {
      const CrewDemand& workers = station.details->workers;
      if (workers.count == 1 && chance(0.4)) set(station.name + ".workers", workers.crew + " | spare");
      if (workers.count > 0 && chance(0.4)) set(station.name + ".attend", time(1));
    }
    for (Crew& crew : plant_.crews) {
      if (chance(0.5)) crew = {crew.name, 0, {{"early", crew.size}, {"late", 1U + pick(0, 2)}}};
    }
  }

  Plant finish() {
    plant_.shifts.emplace_back("early", 60 * second, Shift::Periods{{0, 30 * second}});
    plant_.shifts.emplace_back("late", 60 * second, Shift::Periods{{pick(25, 32) * second, 55 * second}});
    set("B.priority", "1");
    add_people();
    for (Source& source : plant_.sources) {
      if (chance(0.3)) add_orders(source);
      if (!source.book && chance(0.2)) source.shift = "early";
    }
    for (Stock& stock : plant_.stocks) {
      if (chance(0.4))
        stock = {.name = stock.name, .initial = 0, .deliver_every = 20 * second, .quantity = 15};
    }
    if (chance(0.3)) {
      plant_.carriers.push_back(
          {"skid", static_cast<std::uint32_t>(pick(4, 9)), any_station(), any_station(), {}});
      if (chance(0.6)) set("skid.return", time(4));
    }
    return std::move(plant_);
  }

  Random& random_;
  Plant plant_;
};

}  // namespace

Plant random_shop(std::uint64_t seed) {
  for (Random random(seed);;) {
    try {
      Plant plant = seed % 2 == 0 ? ShopMaker(random).with_routes() : ShopMaker(random).with_flow_table();
      check_plant(plant);
      return plant;
    } catch (const InputError&) {
      continue;
    }
  }
}

}  // namespace simwarp::line::testing
