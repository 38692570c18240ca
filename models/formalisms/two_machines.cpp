#include "models/formalisms/two_machines.hpp"

#include "models/formalisms/examples.hpp"
#include "models/line/loading/load.hpp"

#include <fmt/format.h>

namespace simwarp::formalisms {
namespace two_machines {
namespace {

line::Plant usual_line() {
  using line::Distribution;
  using line::minute;
  using line::second;
  line::Plant plant;
  plant.stations = {{.name = "press",
                     .buffer_after = 5,
                     .cycle = Distribution::fixed(50 * second),
                     .mtbf = Distribution::exponential(100 * minute),
                     .mttr = Distribution::exponential(5 * minute)},
                    {.name = "weld",
                     .cycle = Distribution::uniform(40 * second, 60 * second),
                     .mtbf = Distribution::exponential(40 * minute),
                     .mttr = Distribution::exponential(7 * minute)}};
  return plant;
}

bool is_plain(const line::Station& station) {
  return station.machines == 1 && station.start_with == 0 && station.details->travel == 0 &&
         station.details->from.empty() && station.details->failure_clock == line::FailureClock::working &&
         station.details->workers.count == 0 && station.details->repair_crew.count == 0 &&
         station.details->shift.empty() && station.details->rework == 0 && station.details->scrap == 0;
}

}  // namespace

void StationData::count_exit() {
  if (time() <= line_.plant.warmup) return;
  completed_.add();
  if (line_.show_exits) print(fmt::format("exit at {:.6f}", time() / line::second));
}

Model model(const Line& given, std::unique_ptr<LogicalProcess> (*way)(const Line&)) {
  const line::Plant& plant = given.plant;
  if (plant.stations.size() != 2 || !is_plain(plant.stations[0]) || !is_plain(plant.stations[1]) ||
      plant.wip_limit != line::unlimited || !plant.mix.empty()) {
    throw InputError(plant.file + ": this example takes two stations with name, cycle, buffer_after, mtbf " +
                     "and mttr; `simwarp line` takes all the rest");
  }
  Model built;
  built.lps = 2;
  built.make = [given, way](LpId) { return way(given); };
  built.warmup = plant.warmup;
  built.end = plant.warmup + plant.length;
  built.time_scale = 1 / line::second;
  return built;
}

}  // namespace two_machines

int two_machines_main(int argc, char** argv) {
  using namespace two_machines;
  auto way = as_processes;
  std::string table;
  bool show_exits = false;
  const auto take_way = [&](std::string_view text) {
    if (text != "processes" && text != "devices" && text != "components") {
      throw InputError("it must be processes, devices or components");
    }
    way = text == "processes" ? as_processes : text == "devices" ? as_devices : as_components;
  };
  Program program{"A line of two machines that fail, written in three ways that give the same exit times."};
  program.flags.add("--as", "WAY", take_way, "processes (the default), devices or components");
  program.flags.add("--table", table, "Station table as for `simwarp line`, in place of the built-in one");
  program.flags.add("--show-exits", show_exits, "Print the time, in seconds, at which each part leaves");
  program.model = [&] {
    return model({table.empty() ? usual_line() : line::load_plant(table).plant, show_exits}, way);
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::formalisms
