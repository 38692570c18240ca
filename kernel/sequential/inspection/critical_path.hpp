// Finds the longest chain of steps of which each needs the one before.
#pragma once

#include <simwarp/detail/kernel/sequential/inspection/ancestry.hpp>
#include <simwarp/detail/kernel/substrate/model/results.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <unordered_map>
#include <vector>

namespace simwarp::detail {

class CriticalPath {
 public:
  explicit CriticalPath(LpId lps) : of_lps_(static_cast<std::size_t>(lps)) {}

  /// `message` is null for notices.
  void note_step(std::uint32_t lp, const Event* message);

  /// By the last step of its sender. A census counts as the end of the longest chain so far.
  void note_sent(const Event& message);

  Results::Parallelism result();

 private:
  /// A part of a chain that stays within one LP.
  struct Stretch {
    std::uint64_t previous;
    std::uint64_t steps_before;
    std::uint64_t lp;
  };

  /// The longest that leads to a step.
  struct Chain {
    std::uint64_t steps = 0;
    std::uint64_t last_stretch = no_record;
  };

  struct Sending {
    friend bool operator==(const Sending&, const Sending&) = default;

    std::uint32_t sender;
    std::uint32_t count;
    Time time;
  };
  struct HashOfSending {
    std::size_t operator()(const Sending& sending) const;
  };
  struct Pending {
    Chain chain;
    std::size_t receivers;
  };

  std::vector<Chain> of_lps_;
  std::unordered_map<Sending, Pending, HashOfSending> pending_;
  Ancestry<Stretch> stretches_;
  Chain longest_;
  std::uint64_t steps_ = 0;
};

}  // namespace simwarp::detail
