// Global virtual time, after Mattern: from counts of messages and local minima, with no rank ever waiting.
//
// A round begins with a cut, at which a rank changes the colour of what it sends. Then all ranks add up their
// shares, again and again, until no message of the old colour is in flight. In that last sum every old
// message is in its receiver's minimum, and every new one is in its sender's or comes from a step that is.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <limits>

namespace simwarp::gvt {

struct Point {
  double time = std::numeric_limits<double>::infinity();
  std::uint32_t depth = 0;
  std::uint32_t holder = 0;  // any label, to say what holds the minimum down

  friend auto operator<=>(const Point&, const Point&) = default;
};

/// One rank's part of a sum, or the sum itself.
struct Share {
  std::int64_t in_flight = 0;
  Point pending;  // the earliest work that has reached its rank
  Point sent;     // the earliest message of the new colour

  Point minimum() const { return std::min(pending, sent); }

  void add(const Share& other) {
    in_flight += other.in_flight;
    pending = std::min(pending, other.pending);
    sent = std::min(sent, other.sent);
  }
};

/// One rank's side of the algorithm. The caller carries the shares, by a non-blocking reduction.
class Counter {
 public:
  enum class Phase : std::uint8_t {
    resting,   // between rounds
    summing,   // a share has been given, and the sum is awaited
    draining,  // the last sum found old messages in flight, so another is due
  };

  Phase phase() const { return phase_; }

  /// Counts a message, or a batch with its earliest point, and returns the colour that it must carry.
  std::uint8_t note_sent(Point earliest);
  void note_received(std::uint8_t colour) { --balance_[colour]; }

  /// Makes the cut if a round is not under way. Everything that the rank has yet to send must be in
  /// `pending`.
  Share share(Point pending);

  /// Returns whether the round is over, with sum.minimum() as the new GVT.
  bool take_sum(const Share& sum);

 private:
  Phase phase_ = Phase::resting;
  std::uint8_t colour_ = 0;
  std::array<std::int64_t, 2> balance_{};  // sent less received, by colour, since the start
  Point sent_since_cut_;
};

}  // namespace simwarp::gvt
