// Which of a rank's LPs has the earliest notice: a tournament tree over their slots.
#pragma once

#include <simwarp/lp/time.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

class WakeTree {
 public:
  explicit WakeTree(std::size_t slots) : leaves_(std::bit_ceil(slots)) {}

  Time time() const { return std::bit_cast<Time>(winner_.time); }

  /// The lowest slot wins a tie.
  std::uint32_t slot() const { return static_cast<std::uint32_t>(winner_.slot); }

  void set(std::uint32_t slot, Time time) {
    if (nodes_.empty()) [[unlikely]] {
      if (time == forever) return;  // models without processes never pay for the tree
      nodes_.resize(2 * leaves_);
    }
    Node* const nodes = nodes_.data();
    std::size_t place = leaves_ + slot;
    std::uint64_t best_time = std::bit_cast<std::uint64_t>(time);
    std::uint64_t best_slot = slot;
    if (nodes[place].time == best_time) return;
    for (; place > 1; place /= 2) {
      nodes[place] = {best_time, best_slot};
      const Node rival = nodes[place ^ 1];
      // A mask, as the outcome is a coin toss and a branch would be mispredicted.
      const std::uint64_t rival_wins = 0 - std::uint64_t{rival.time < best_time + (place & 1)};
      best_time = std::min(best_time, rival.time);
      best_slot ^= (best_slot ^ rival.slot) & rival_wins;
    }
    winner_ = nodes[1] = {best_time, best_slot};
  }

 private:
  /// Times are never negative, so their bits sort as they do.
  struct Node {
    std::uint64_t time = std::bit_cast<std::uint64_t>(forever);
    std::uint64_t slot = 0;
  };

  Node winner_;
  std::size_t leaves_;
  std::vector<Node> nodes_;
};

}  // namespace simwarp::detail
