// The models of the weak-scaling benchmarks, which grow with the ranks.
#pragma once

#include "models/line/load.hpp"
#include "models/line/run.hpp"
#include "models/phold/phold.hpp"

#include <fmt/os.h>
#include <unistd.h>

#include <filesystem>

namespace simwarp::testing {

inline line::Plant line_of(int stations, double hours) {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("simwarp-line-{}.csv", getpid());
  {
    auto table = fmt::output_file(path.string());
    table.print("name,cycle,buffer_after,start_with,mtbf,mttr\n");
    for (int station = 1; station <= stations; ++station) {
      table.print("s{},\"lognormal(60s, 20s)\",{},100min,5min\n", station, station < stations ? "5,2" : ",");
    }
  }
  line::Plant plant = line::load_plant(path.string()).plant;
  std::filesystem::remove(path);
  plant.length = hours * 3600e6;
  return plant;
}

/// Calls `run` with "phold" or "line" for so many ranks, and returns its result. `length` multiplies the
/// model time.
template <class Run>
auto with_scaled_model(std::string_view name, int ranks, double length, Run run) {
  if (name == "phold") return run(phold::model({.lps = LpId{256} * ranks}, 15 * length));
  const line::Plant plant = line_of(500 * ranks, 4 * length);
  return run(line::PreparedRun(plant, {}).model);
}

}  // namespace simwarp::testing
