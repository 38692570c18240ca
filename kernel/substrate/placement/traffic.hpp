// Learns who talks to whom from a sample of messages, and groups LPs on ranks by it.
#pragma once

#include <simwarp/detail/kernel/substrate/placement/placement.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace simwarp::detail {

struct Talk {
  std::uint32_t sender;
  std::uint32_t target;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& sender& target;
  }

  friend auto operator<=>(const Talk&, const Talk&) = default;
};

/// The first messages that a rank's LPs send to others.
class TrafficSample {
 public:
  explicit TrafficSample(std::size_t lps_here);

  bool is_open() const { return room_ > 0; }
  void close() { room_ = 0; }

  void note(Talk talk) {
    if (talk.sender == talk.target || room_ == 0) return;
    talks_.push_back(talk);
    --room_;
  }

  const std::vector<Talk>& talks() const { return talks_; }

  /// Whether the LPs have regular partners, and a large share of their messages goes to other ranks.
  bool is_scattered(const Placement& placement, LpId lps) const;

 private:
  bool has_regular_partners(const Placement& placement, LpId lps) const;

  std::size_t room_;
  std::vector<Talk> talks_;
};

/// The rank of each LP, if that is much better than `present` by the part of the sample that it was not made
/// from, or else nothing. `present` has the rank of each LP too.
std::vector<int> better_placement(const std::vector<Talk>& talks, const std::vector<int>& present, int ranks);

}  // namespace simwarp::detail
