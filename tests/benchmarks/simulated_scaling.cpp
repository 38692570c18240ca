// Weak scaling on the tests' network, by counts. Only --against-real times anything.
#include "tests/benchmarks/clock_check.hpp"
#include "tests/benchmarks/scaling_models.hpp"
#include "tests/support/network.hpp"

#include <CLI/CLI.hpp>

namespace {

using namespace simwarp;

struct Settings {
  std::vector<int> ranks{4, 16, 64, 256, 1024};
  std::vector<std::string> models{"phold", "line"};
  int ranks_in_node = 1;
  testing::Scale scale;
  double step = 100e-9;
  double latency = 2e-6;
  double relay = 0;
  bool near = false;
  bool skips_check = false;
  bool against_real = false;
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
  network.relay_cost = settings.relay;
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
  double replayed = 0;
  std::uint64_t held = 0;
  std::uint64_t process_bytes = 0;
  for (const RankProfile& rank : results.ranks) {
    messages += static_cast<double>(rank.messages_sent);
    batches += static_cast<double>(rank.batches_sent);
    replayed += static_cast<double>(rank.events_replayed);
    held = std::max(held, rank.peak_optimism_bytes);
    process_bytes = std::max(process_bytes, rank.peak_memory_bytes);
  }
  const auto committed = static_cast<double>(results.events_committed);
  const double thousands = committed / 1000;
  fmt::print("{},{},{:.3f},{:.1f},{:.1f},{:.1f},{:.2f},{:.1f},{:.2f},{},{:.3f},{:.3f},{:.3f},", name, ranks,
             committed / (committed + static_cast<double>(results.events_rolled_back)), messages / thousands,
             batches / thousands, static_cast<double>(traffic.events_carried) / batches,
             static_cast<double>(traffic.sums) * ranks / thousands, static_cast<double>(held) / 1e6,
             static_cast<double>(process_bytes) / 1e6 / ranks, traffic.most_partners, replayed / committed,
             traffic.idle_seconds / ranks / traffic.seconds,
             committed * network.step / ranks / traffic.seconds);
  const testing::RoundWork& round = traffic.round;
  fmt::print("{:.0f},{:.2f},{:.1f},{:.1f},{:.1f}\n", round.steps, round.sums, round.batches,
             round.events_in_batch, round.most_batches);
  std::fflush(stdout);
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
  flags.add_option("--size", settings.scale.size, "Multiplies the LPs of a rank")
      ->check(CLI::Range(0.01, 50.0));
  flags.add_option("--length", settings.scale.length, "Multiplies the model time")
      ->check(CLI::PositiveNumber);
  flags.add_option("--step", settings.step, "Seconds")->check(CLI::PositiveNumber);
  flags.add_option("--latency", settings.latency, "Seconds")->check(CLI::PositiveNumber);
  flags.add_option("--relay", settings.relay, "Seconds to pass a message on")->check(CLI::NonNegativeNumber);
  flags.add_flag("--near", settings.near, "As if all ranks shared memory");
  flags.add_flag("--no-check", settings.skips_check, "Leaves out the sequential run");
  flags.add_flag("--against-real", settings.against_real, "Under mpirun -n 2: checks the simulated clock");
  CLI11_PARSE(flags, argc, argv);
  if (settings.against_real) {
    testing::check_clock(Cluster::world(), settings.models, settings.scale, network_of(settings, 2));
    return 0;
  }

  fmt::print(
      "model,simulated_ranks,efficiency,messages_per_1000_events,batches_per_1000_events,messages_a_batch,"
      "reductions_per_1000_events_of_a_rank,peak_optimism_mb,process_mb_a_rank,most_partners,"
      "replays_per_event,idle_share,projected_share_of_ideal_speed,round_steps,round_reductions,"
      "round_batches,round_messages_a_batch,round_most_batches_in_and_out\n");
  for (const std::string& name : settings.models) {
    for (const int ranks : settings.ranks) {
      testing::with_scaled_model(name, ranks, settings.scale,
                                 [&](const Model& model) { count(name, model, settings, ranks); });
    }
  }
}
