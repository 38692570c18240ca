// Weak scaling on the tests' network, by counts. Nothing here is timed.
#include "models/line/load.hpp"
#include "models/line/run.hpp"
#include "models/phold/phold.hpp"
#include "tests/support/network.hpp"

#include <fmt/os.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <filesystem>

namespace {

using namespace simwarp;

struct Settings {
  std::vector<int> ranks{4, 16, 64, 256, 1024};
  std::vector<std::string> models{"phold", "line"};
  int ranks_in_node = 1;
  double length = 1;
  double step = 100e-9;
  double latency = 2e-6;
  bool near = false;
  bool skips_check = false;
};

testing::Network network_of(const Settings& settings, int ranks) {
  // Roughly a cluster: 2 to 3 microseconds for a message, and as much for each level of a reduction.
  testing::Network network{.ranks = ranks,
                           .step = settings.step,
                           .latency = settings.latency,
                           .jitter = settings.latency / 2,
                           .stall_chance = 1e-4,
                           .stall = 20e-6,
                           .near = settings.near};
  if (settings.ranks_in_node == 1) return network;
  network.ranks_in_node = settings.ranks_in_node;
  network.latency_in_node = settings.latency / 4;
  network.latency = 2 * settings.latency;
  network.jitter = settings.latency;
  return network;
}

void count(std::string_view name, const Model& model, const Settings& settings, int ranks) {
  const testing::Network network = network_of(settings, ranks);
  testing::Traffic traffic;
  const Results results = testing::simulate_on(network, model, {}, &traffic);
  if (!settings.skips_check && results.digest != simulate(model).digest)
    throw Error("the digest differs from the sequential one");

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
  fmt::print("{},{},{:.3f},{:.1f},{:.1f},{:.2f},{:.1f},{},{:.2f}\n", name, ranks,
             committed / (committed + static_cast<double>(results.events_rolled_back)), messages / thousands,
             batches / thousands, static_cast<double>(traffic.sums) * ranks / thousands,
             static_cast<double>(held) / 1e6, traffic.most_partners,
             committed * network.step / ranks / traffic.seconds);
  std::fflush(stdout);
}

line::Plant line_of(int stations, double hours) {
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

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  CLI::App flags("Weak scaling of PHOLD and a line on a simulated network.");
  flags.add_option("RANKS", settings.ranks)->check(CLI::Range(2, 1 << 16));
  flags.add_option("--model", settings.models)
      ->check(CLI::IsMember({"phold", "line"}))
      ->allow_extra_args(false);
  flags
      .add_option("--ranks-in-node", settings.ranks_in_node,
                  "A message then takes a quarter of the latency within a node, and twice it between nodes")
      ->check(CLI::PositiveNumber);
  flags.add_option("--length", settings.length, "Multiplies the model time")->check(CLI::PositiveNumber);
  flags.add_option("--step", settings.step, "Seconds")->check(CLI::PositiveNumber);
  flags.add_option("--latency", settings.latency, "Seconds")->check(CLI::PositiveNumber);
  flags.add_flag("--near", settings.near, "As if all ranks shared memory");
  flags.add_flag("--no-check", settings.skips_check, "Leaves out the sequential run");
  CLI11_PARSE(flags, argc, argv);

  fmt::print(
      "model,simulated_ranks,efficiency,messages_per_1000_events,batches_per_1000_events,"
      "reductions_per_1000_events_of_a_rank,peak_optimism_mb,most_partners,projected_share_of_ideal_speed\n");
  for (const std::string& name : settings.models) {
    for (const int ranks : settings.ranks) {
      if (name == "phold") {
        count(name, phold::model({.lps = LpId{256} * ranks}, 15 * settings.length), settings, ranks);
      } else {
        const line::Plant plant = line_of(500 * ranks, 4 * settings.length);
        count(name, line::PreparedRun(plant, {}).model, settings, ranks);
      }
    }
  }
}
