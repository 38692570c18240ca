// Collects the feeder parts that go with one main part at a picked station.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/floor/bay.hpp"

namespace simwarp::line {

/// One of the supplies that can meet a need.
struct Tap {
  bool offers(std::uint32_t product) const { return only == nullptr || (*only)[product]; }

  Bay* bay;
  std::uint32_t view;
  const ProductSet* only;
};

std::vector<Tap> tap_supplies(Picker& taker, Flow::Need need, const std::vector<Pick>& rule);

class Feeders {
 public:
  explicit Feeders(Picker& taker);

  /// Whether all are there for a part of this product, or with `none` of any.
  bool are_ready(const Recipe& recipe, std::uint32_t product) const;

  void begin(const Recipe& recipe, std::uint32_t product);
  /// Takes those that are there. Once it has all, they are built in, and it returns true.
  bool collect();
  bool can_collect_more() const;

  /// Whether it has begun, and lacks parts of this need of its station.
  bool lacks(std::uint32_t need) const { return needs_[need].missing > 0; }
  const FeederParts& collected() const { return collected_; }

 private:
  struct Need {
    std::vector<Tap> taps;
    std::uint32_t count;
    std::uint32_t missing = 0;
    bool is_of_main_term = false;
  };

  bool fits(const Tap& tap, std::uint32_t kind, std::uint32_t product) const;
  bool take_one(const Need& need);

  Section& section_;
  bool must_match_;
  std::vector<Need> needs_;
  const Recipe* recipe_ = nullptr;
  std::uint32_t product_ = 0;
  FeederParts collected_;
};

}  // namespace simwarp::line
