// simulated-scaling [RANKS...]: weak scaling on the tests' network, by counts. Nothing here is timed.
#include "models/line/load.hpp"
#include "models/line/run.hpp"
#include "models/phold/phold.hpp"
#include "tests/support/network.hpp"

#include <fmt/os.h>
#include <unistd.h>

#include <filesystem>

namespace {

using namespace simwarp;

void count(std::string_view name, const Model& model, int ranks) {
  // Roughly a cluster: 2 to 3 microseconds for a message, and as much for each level of a reduction.
  const testing::Network network{.ranks = ranks, .jitter = 1e-6, .stall_chance = 1e-4, .stall = 20e-6};
  testing::Traffic traffic;
  const Results results = testing::simulate_on(network, model, {}, &traffic);
  if (results.digest != simulate(model).digest) throw Error("the digest differs from the sequential one");

  double messages = 0;
  double batches = 0;
  std::uint64_t held = 0;
  for (const RankProfile& rank : results.ranks) {
    messages += static_cast<double>(rank.messages_sent);
    batches += static_cast<double>(rank.batches_sent);
    held = std::max(held, rank.peak_optimism_bytes);
  }
  const auto committed = static_cast<double>(results.events_committed);
  const double thousands = committed / 1000;
  fmt::print("{},{},{:.3f},{:.1f},{:.1f},{:.2f},{:.1f},{:.2f}\n", name, ranks,
             committed / (committed + static_cast<double>(results.events_rolled_back)), messages / thousands,
             batches / thousands, static_cast<double>(traffic.sums) * ranks / thousands,
             static_cast<double>(held) / 1e6, committed * network.step / ranks / traffic.seconds);
  std::fflush(stdout);
}

line::Plant line_of(int stations) {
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
  plant.length = 4 * 3600e6;
  return plant;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<int> rank_counts{4, 16, 64, 256, 1024};
  if (argc > 1) rank_counts.clear();
  for (int place = 1; place < argc; ++place) rank_counts.push_back(std::stoi(argv[place]));
  fmt::print(
      "model,simulated_ranks,efficiency,messages_per_1000_events,batches_per_1000_events,reductions_per_1000_"
      "events_of_a_rank,peak_optimism_mb,projected_share_of_ideal_speed\n");
  for (const int ranks : rank_counts) {
    count("phold", phold::model({.lps = LpId{256} * ranks, .end = 15}), ranks);
    const line::Plant plant = line_of(500 * ranks);
    count("line", line::PreparedRun(plant, {}).model, ranks);
  }
}
