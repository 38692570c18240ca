// The models of the weak-scaling benchmarks, which grow with the ranks.
#pragma once

#include "models/line/loading/load.hpp"
#include "models/line/results/run.hpp"
#include "models/phold/phold.hpp"

#include <fmt/os.h>
#include <unistd.h>

#include <cmath>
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

/// Multiplies the LPs of a rank, and the model time.
struct Scale {
  double size = 1;
  double length = 1;
};

/// Calls `run` with "phold" or "line" for so many ranks, and returns its result.
template <class Run>
auto with_scaled_model(std::string_view name, int ranks, Scale scale, Run run) {
  const auto on_all_ranks = [&](double usual) {
    return static_cast<int>(std::ceil(usual * scale.size)) * ranks;
  };
  if (name == "phold") return run(phold::model({.lps = on_all_ranks(256)}, 15 * scale.length));
  const line::Plant plant = line_of(on_all_ranks(500), 4 * scale.length);
  return run(line::PreparedRun(plant, {}).model);
}

}  // namespace simwarp::testing
