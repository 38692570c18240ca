// What the library and its tests may tell the optimistic engine. None of it changes a result.
#pragma once

#include <simwarp/detail/lp/base/hash.hpp>

#include <cstdint>

namespace simwarp::detail {

/// Whether an LP's bytes mean the same on another rank.
enum class Addresses : std::uint8_t {
  vary,
  fixed,   // if what it points to is alike there
  shared,  // always, as the ranks are simulated in one process
};

struct Tuning {
  bool forces_moves(std::uint64_t round) const {
    return rounds_between_moves > 0 && scramble(fold(seed_of_moves, round)) % rounds_between_moves == 0;
  }

  bool may_give_up = true;  // under Mode::automatic
  Addresses addresses = Addresses::vary;

  // The rest brings small models into every state.
  bool is_restless = false;                // it trusts any delay that it has seen, and still saves by turns
  double restore_point_seconds = 300e-6;   // what one costs before its first byte
  std::uint64_t rounds_between_moves = 0;  // on average, whatever the loads; 0 leaves it to them
  std::uint64_t seed_of_moves = 0;
  int most_partners = 0;  // that a rank reaches directly; 0 leaves it to the network and the model
};

}  // namespace simwarp::detail
