#include "tests/models/line/random_plant.hpp"

#include <fmt/format.h>

#include <simwarp/detail/lp/drawing/random.hpp>

#include "models/line/loading/load.hpp"

namespace simwarp::line::testing {
namespace {

class PlantMaker {
 public:
  PlantMaker(Random& random, Ties ties)
      : random_(random), competes_(ties == Ties::many), is_whole_(ties != Ties::none) {}

  Plant make() && {
    plant_.file = plant_.station_file = "random";
    plant_.warmup = pick(0, 2) * 50 * second;
    plant_.length = 1000 * second;
    if (chance(0.5)) set("mix", chance(0.5) ? "2*A + B" : "A:60% + B:40%");
    const int stations = pick(2, 12);
    for (int index = 0; index < stations; ++index) add_station(index, stations);
    const bool has_one_end = untaken_.size() == 1;
    if (chance(0.35) && (competes_ || (has_one_end && !has_merge_)))
      set("wip_limit", std::to_string(pick(2, 12)));
    return std::move(plant_);
  }

 private:
  bool chance(double share) { return random_.draw(share); }
  int pick(int low, int high) { return static_cast<int>(random_.randint(low, high)); }
  void set(const std::string& field, const std::string& value) { set_field(plant_, field, value); }

  std::string time(int typical) {
    const int mean = pick(typical / 2 + 1, 2 * typical);
    switch (is_whole_ && chance(0.7) ? 0 : pick(1, 4)) {
      case 0: return fmt::format("fixed({})", mean);
      case 1: return fmt::format("exp({})", mean);
      case 2: return fmt::format("lognormal({}, 1)", mean);
      case 3: return fmt::format("uniform(0, {})", 2 * mean);
      default: return fmt::format("gamma({0}, {0})", mean);
    }
  }

  /// With ties, most often one that other stations share.
  template <class Thing>
  std::string shared_or_new(std::vector<Thing>& things, const std::string& prefix, const Thing& fresh) {
    if (things.empty() || !competes_ || chance(0.25)) {
      things.push_back(fresh);
      return things.back().name = prefix + std::to_string(things.size());
    }
    return things[pick(0, static_cast<int>(things.size()) - 1)].name;
  }

  std::string crew() {
    return (chance(0.2) ? "2*" : "") + shared_or_new(plant_.crews, "crew", Crew{.size = 2U + pick(0, 2)});
  }

  std::string source() {
    std::string name = shared_or_new(plant_.sources, "jobs", Source{});
    set(name + ".every", time(8));
    return name;
  }

  std::string stock() {
    std::string name =
        shared_or_new(plant_.stocks, "bolts", Stock{"", pick(0, 9), pick(0, 5), pick(6, 30), {}, 1, 2, 3});
    set(name + ".lead_time", time(12));
    return name;
  }

  std::string supply(int station, int stations) {
    if (competes_ && chance(0.2))
      return fmt::format("s{}", pick(0, chance(0.2) || station == 0 ? stations - 1 : station - 1));
    if (untaken_.empty()) return source();
    std::string name = untaken_.back();
    untaken_.pop_back();
    return name;
  }

  std::string from(int station, int stations) {
    std::string text;
    if (station == 0 || chance(0.25)) {
      text = chance(0.6) ? "raw" : source();
    } else if (text = supply(station, stations); (competes_ || !is_whole_) && chance(0.2)) {
      text += " | " + supply(station, stations);
      has_merge_ = true;
    } else if (chance(0.1)) {
      text = "2*" + text;
    }
    while (chance(untaken_.empty() ? 0.05 : 0.5))
      text += (chance(0.3) ? " + 2*" : " + ") + supply(station, stations);
    if (chance(0.2)) text += fmt::format(" + {}*{}", pick(1, 4), stock());
    return text;
  }

  void add_station(int index, int stations) {
    const std::string name = fmt::format("s{}", index);
    plant_.stations.emplace_back().name = name;
    const auto set_own = [&](const std::string& key, const std::string& value) {
      set(name + '.' + key, value);
    };
    set_own("from", from(index, stations));
    untaken_.push_back(name);
    set_own("cycle", is_whole_ && chance(0.1) ? "0" : time(3));
    if ((competes_ || !is_whole_) && chance(0.3)) set_own("machines", std::to_string(pick(2, 3)));
    if (chance(0.6)) {
      set_own("buffer_after", chance(0.1) ? "inf" : std::to_string(pick(1, 4)));
      if (chance(0.2)) set_own("start_with", "1");
      if (chance(0.25)) set_own("travel", std::to_string(pick(1, 6)));
    }
    if (chance(0.35)) {
      set_own("mtbf", time(30));
      set_own("mttr", time(5));
      if (chance(0.4)) set_own("failure_clock", "calendar");
      if (chance(0.4)) set_own("repair_crew", crew());
    }
    if (chance(0.25)) set_own("workers", crew());
    if (chance(0.2)) {
      const Micros start = is_whole_ ? pick(0, 10) * second : pick(1, 9'999'999);
      plant_.shifts.emplace_back(
          name, 50 * second, std::vector{std::pair(start, 20 * second), {start + 25 * second, 50 * second}});
      set_own("shift", name);
    }
    // Several machines may each keep to one product of the mix, so that time stands still for want of a
    // setup.
    const Station& station = plant_.stations.back();
    if (chance(0.2) && (station.machines == 1 || station.cycle.mean() > 0)) set_own("setup", time(2));
    if (chance(0.2)) set_own("cycle.B", time(4));
    if (chance(0.15)) set_own("scrap", "10%");
    if (chance(0.2)) {
      set_own("rework", "20%");
      if (competes_ && chance(0.6)) set_own("rework_at", fmt::format("s{}", pick(0, index)));
    }
  }

  Random& random_;
  const bool competes_;
  const bool is_whole_;
  Plant plant_;
  std::vector<std::string> untaken_;
  bool has_merge_ = false;
};

}  // namespace

Plant random_plant(std::uint64_t seed, Ties ties) {
  for (Random random(seed);;) {
    Plant plant = PlantMaker(random, ties).make();
    try {
      check_plant(plant);
      return plant;
    } catch (const InputError&) {
      continue;  // such as a loop with no way out
    }
  }
}

}  // namespace simwarp::line::testing
