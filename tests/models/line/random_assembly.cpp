#include "tests/models/line/random_assembly.hpp"

#include <fmt/format.h>

#include <functional>
#include <simwarp/simwarp.hpp>

#include "models/line/loading/load.hpp"
#include "tests/models/line/random_shop.hpp"

namespace simwarp::line::testing {
namespace {

/// Tries one change after another, and keeps those that leave a plant which can be run.
class AssemblyMaker {
 public:
  explicit AssemblyMaker(std::uint64_t seed) : random_(seed), plant_(random_shop(seed)) {}

  Plant make() && {
    for (const Station& station : std::vector(plant_.stations)) change_station(station);
    for (std::size_t crew = 0; crew < plant_.crews.size(); ++crew) {
      attempt(0.5, [&] { plant_.crews[crew].walk = ways(); });
      attempt(0.3, [&] { add_round(plant_.crews[crew]); });
    }
    attempt(0.5, [&] { plant_.paces.at(0).has_helpers = true; });
    for (int call = 0; call < 2; ++call) attempt(0.5, [&] { add_called_parts(fmt::format("seat{}", call)); });
    attempt(0.6, [&] { add_fleet(); });
    for (std::size_t stock = 0; stock < plant_.stocks.size(); ++stock)
      attempt(0.7, [&] { put_in_bins(plant_.stocks[stock]); });
    for (const Product& product : std::vector(plant_.products)) {
      for (const Step& step : product.route) change_step(product.name + "." + step.name + ".");
    }
    attempt(0.2, [&] { set(any_station() + ".shift", "early + late"); });
    attempt(0.1, [&] {
      set("start", "2026-03-01T23:55:00");
      set("late.holidays", "2026-03-02");
      set("early.holidays", "2026-03-01");
    });
    return std::move(plant_);
  }

 private:
  bool chance(double share) { return random_.draw(share); }
  int pick(int low, int high) { return static_cast<int>(random_.randint(low, high)); }
  std::string number(int low, int high) { return std::to_string(pick(low, high)); }
  void set(const std::string& field, const std::string& value) { set_field(plant_, field, value); }
  std::string any_station() {
    return plant_.stations[pick(0, static_cast<int>(plant_.stations.size()) - 1)].name;
  }
  std::string time(int most) { return fmt::format("{}({})", chance(0.7) ? "fixed" : "exp", pick(1, most)); }

  void attempt(double share, const std::function<void()>& change) {
    if (!chance(share)) return;
    Plant before = plant_;
    try {
      change();
      check_plant(plant_);
    } catch (const std::out_of_range&) {
      plant_ = std::move(before);
    } catch (const InputError&) {
      plant_ = std::move(before);
    }
  }

  WayTimes ways() {
    if (chance(0.6)) return {Distribution::fixed(pick(0, 3) * second), nullptr};
    auto matrix = std::make_shared<SetupMatrix>();
    matrix->before = {"*", "depot"};
    for (const Station& station : plant_.stations) matrix->before.push_back(station.name);
    matrix->after = matrix->before;
    while (matrix->times.size() < matrix->before.size() * matrix->after.size())
      matrix->times.push_back(chance(0.9) ? Distribution::fixed(pick(0, 4) * second)
                                          : Distribution::exponential(second));
    return {{}, matrix};
  }

  void change_station(const Station& station) {
    const std::string own = station.name + ".";
    if (station.details->travel > 0) attempt(0.5, [&] { set(own + "accumulate", "no"); });
    if (!station.details->pace.empty()) {
      attempt(0.6, [&] { set(own + "drift", number(1, 12)); });
      attempt(0.3, [&] { set(own + "workers", plant_.crews.at(0).name); });
      attempt(0.3, [&] {
        const std::string& above =
            (&*std::ranges::find(plant_.stations, station.name, &Station::name) - 1)->name;
        set(own + "from", above + " + " + plant_.stocks.at(0).name);
      });
    }
    attempt(0.15, [&] {
      set(own + "pick", "sequence");
      if (chance(0.7)) set(own + "buffer_before", number(1, 5));
    });
  }

  void add_round(Crew& crew) {
    for (const Station& station : plant_.stations) {
      const CrewDemand& workers = station.details->workers;
      if (workers.crew == crew.name || std::ranges::count(workers.fallbacks, crew.name) > 0)
        crew.round.push_back(station.name);
    }
  }

  void add_called_parts(const std::string& name) {
    const std::string fitter = any_station();
    plant_.sources.push_back({.name = name + "s", .called_by = any_station()});
    plant_.stations.emplace_back().name = name;
    set(name + ".from", name + "s");
    set(name + ".cycle", time(6));
    set(name + ".machines", number(1, 2));
    set(name + ".buffer_after", number(0, 6));
    if (chance(0.3)) set(name + ".scrap", "10%");
    if (chance(0.2)) set(name + ".pick", "sequence");
    if (chance(0.8)) set(fitter + ".match", "part");
    for (Product& product : plant_.products) {
      const auto step = std::ranges::find(product.route, fitter, &Step::station);
      if (step != product.route.end()) step->with.push_back({1, {name}});
    }
    if (plant_.has_routes()) return;
    const auto station = std::ranges::find(plant_.stations, fitter, &Station::name);
    std::vector<Term>& from = station->details.edit().from;
    if (from.empty()) from.push_back({1, {std::prev(station)->name}});
    from.push_back({1, {name}});
  }

  void add_fleet() {
    plant_.fleets.push_back(
        {.name = "agv", .count = 1U + pick(0, 2), .drive = ways(), .load = 1U + pick(0, 3)});
    if (chance(0.6)) set("agv.handle", time(2));
    if (chance(0.4)) set("agv.every", number(5, 30));
    if (chance(0.2)) set("agv.shift", "early");
    if (chance(0.3)) {
      set("agv.mtbf", time(40));
      set("agv.mttr", time(8));
    }
  }

  void put_in_bins(Stock& stock) {
    stock = {.name = stock.name, .bin = 1U + pick(0, 7), .bins = 1U + pick(0, 2), .by = "agv"};
  }

  void change_step(const std::string& step) {
    attempt(0.3, [&] { set(step + "by", "agv"); });
    attempt(0.3, [&] {
      const std::string first = any_station();
      set(step + "station", first + " | " + any_station());
      if (chance(0.5)) set(step + "cycle", time(4) + " | 3");
      if (chance(0.4)) set(step + "send", chance(0.5) ? "in_turn" : "70% | 30%");
    });
  }

  Random random_;
  Plant plant_;
};

}  // namespace

Plant random_assembly(std::uint64_t seed) { return AssemblyMaker(seed).make(); }

}  // namespace simwarp::line::testing
