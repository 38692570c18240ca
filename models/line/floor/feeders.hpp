// Collects the feeder parts that go with one main part.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/floor/census.hpp"
#include "models/line/floor/tap.hpp"

namespace simwarp::line {

class Cell;

class Feeders {
 public:
  Feeders(Intake& taker, Cell& cell, SharedBays& bays, Match match);

  /// Whether all are there for a main part, or if that is null for any.
  bool are_ready(const Recipe& recipe, const Part* main) const;

  /// Without a main part, it takes any. One that has had its called parts before needs no more of them.
  void begin(const Recipe& recipe, const Part* main, bool needs_called_parts = true);
  /// Takes those that are there, and returns whether it has all.
  bool collect();
  void build_in();

  /// See Tap.
  void wait_in_turn(const Turn* next);

  bool can_collect_more() const;
  /// Whether it has begun, and lacks parts of this need of its station.
  bool lacks(std::uint32_t need) const { return needs_[need].missing > 0; }
  const FeederParts& collected() const { return collected_; }
  void report(std::uint32_t station) const;

 private:
  struct Need {
    Taps taps;
    std::uint32_t count;
    std::uint32_t missing = 0;
    bool is_of_main_term = false;
    Match match = Match::nothing;
  };

  /// Like Tap::for_each_offer(), for those that fit.
  template <class Visit>
  void for_each_offer(const Need& need, const Tap& tap, const Part* main, Visit visit) const;
  std::uint64_t count_offered(const Need& need, const Part* main) const;
  bool take_one(const Need& need);

  Section& section_;
  std::vector<Need> needs_;
  std::uint32_t first_need_ = 0, end_need_ = 0;  // that are being collected
  Part main_{};
  FeederParts collected_;
};

}  // namespace simwarp::line
