// Seeded networks, and models that keep the engine on them busy changing its course.
#pragma once

#include "tests/support/network.hpp"
#include "tests/support/random_models.hpp"

#include <cmath>

namespace simwarp::testing {

inline Network random_network(std::uint64_t seed, int most_ranks) {
  Random random(~seed);
  Network network{.ranks = static_cast<int>(random.randint(2, most_ranks)), .seed = seed};
  network.jitter = std::pow(10, random.uniform(-7, -4));
  network.stall_chance = random.uniform(0, 0.03);
  network.slow_rank = static_cast<int>(random.randint(0, 2 * network.ranks));
  network.near = random.draw(0.5);
  if (seed % 3 == 0) network.tuning.most_partners = 1;  // so that a few ranks relay events too
  return network;
}

/// The engine saves by turns, and trusts any delay that it has seen.
inline Network restless_network(std::uint64_t seed, int most_ranks) {
  Network network = random_network(seed, most_ranks);
  network.tuning.is_restless = true;
  network.tuning.restore_point_seconds = seed % 3 == 0 ? 1 : 10e-6;
  return network;
}

inline Model restless_model(std::uint64_t seed) {
  const auto lps = static_cast<LpId>(16 + seed % 24);
  Model model =
      seed % 4 == 1 ? random_kernel_model(seed, lps) : random_model_with_hidden_lookahead(seed, lps);
  model.end /= 2;
  return model;
}

inline Network with_forced_moves(Network network) {
  network.tuning.rounds_between_moves = 2 + network.seed % 9;
  network.tuning.seed_of_moves = network.seed;
  return network;
}

}  // namespace simwarp::testing
