#include "tests/benchmarks/clock_check.hpp"

#include <simwarp/detail/kernel/substrate/transport/mpi_transport.hpp>

#include <algorithm>

namespace simwarp::testing {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The ranks bounce a small batch, and then a vote.
Network measured_network(const Cluster& pair) {
  constexpr int bounces = 5000;
  const auto transport = detail::make_mpi_transport(pair);
  const auto seconds_of = [&](const auto& action) {
    const double began = transport->clock();
    action();
    return transport->clock() - began;
  };
  const std::string batch(128, '\0');
  std::vector<double> readings, looks, sends, trips, votes;
  const auto send = [&] { sends.push_back(seconds_of([&] { transport->send(1 - pair.rank(), batch); })); };
  const auto await_batch = [&] {
    while (transport->receive().empty()) transport->idle(0);
  };
  for (int bounce = 0; bounce < bounces; ++bounce) readings.push_back(seconds_of([] {}));
  for (int bounce = 0; bounce < bounces; ++bounce) looks.push_back(seconds_of([&] { transport->receive(); }));
  pair.together([] {});
  for (int bounce = 0; bounce < bounces; ++bounce) {
    trips.push_back(seconds_of([&] {
      if (pair.rank() == 0) send();
      await_batch();
      if (pair.rank() == 1) send();
    }));
    votes.push_back(seconds_of([&] { transport->start_sum({}); }));
    while (transport->sum() == nullptr) transport->idle(0);
  }
  const auto cost_of = [&](const std::vector<double>& spans) {
    return std::max(median_of(spans) - median_of(readings), 1e-9);
  };
  const double latency = std::max(cost_of(trips) / 2 - cost_of(sends), 1e-9);
  return {.ranks = 2,
          .latency = latency,
          .jitter = 0,
          .stall_chance = 0,
          .near = transport->all_are_near(),
          .send_cost = cost_of(sends),
          .look_cost = cost_of(looks),
          .sum_cost = cost_of(votes)};
}

double projected_share(std::string_view name, Scale scale, const Network& network) {
  return with_scaled_model(name, 2, scale, [&](const Model& model) {
    Traffic traffic;
    const auto steps = static_cast<double>(simulate_on(network, model, {}, &traffic).events_committed);
    return steps * network.step / 2 / traffic.seconds;
  });
}

}  // namespace

void check_clock(const Cluster& pair, std::span<const std::string> models, Scale scale, Network usual) {
  constexpr int rounds = 5;
  if (pair.size() != 2) throw InputError("the clock is checked under mpirun -n 2");
  Network measured = measured_network(pair);
  if (pair.rank() == 0) {
    fmt::print(
        "model,step_ns,latency_ns,send_ns,real_share,lowest,highest,projected_at_measured_costs,"
        "projected_at_usual_costs\n");
  }
  for (const std::string& name : models) {
    const auto run = [&](Mode mode) {
      return with_scaled_model(name, 2, scale,
                               [&](const Model& model) { return simulate(model, {.mode = mode}, pair); });
    };
    std::vector<double> step_seconds, shares;
    for (int round = 0; round < rounds; ++round) {
      const Results alone = run(Mode::sequential);
      const Results together = run(Mode::optimistic);
      if (together.digest != alone.digest) throw Error("the digest differs from the sequential one");
      step_seconds.push_back(alone.wall_seconds / static_cast<double>(alone.events_committed));
      shares.push_back(alone.wall_seconds / 2 / together.wall_seconds);
    }
    measured.step = median_of(step_seconds);
    pair.together([&] {
      if (pair.rank() != 0) return;
      fmt::print("{},{:.0f},{:.0f},{:.0f},{:.2f},{:.2f},{:.2f},{:.2f},{:.2f}\n", name, measured.step * 1e9,
                 measured.latency * 1e9, measured.send_cost * 1e9, median_of(shares),
                 std::ranges::min(shares), std::ranges::max(shares), projected_share(name, scale, measured),
                 projected_share(name, scale, usual));
    });
  }
}

}  // namespace simwarp::testing
