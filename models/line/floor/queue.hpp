// The places before a station on the routes, or one that picks by sequence. A part that finds none stays on
// the machine that finished it, and can be taken from there.
#pragma once

#include <cstdint>
#include <map>

#include "models/line/floor/bay.hpp"
#include "models/line/floor/level_account.hpp"

namespace simwarp::line {

class Queue {
 public:
  Queue(Section& section, std::uint32_t station, std::uint32_t places);

  /// `holder` is the station of that machine, or `none`. From the number of supplies on, it is a fleet.
  void put(Part part, std::uint32_t holder);
  /// It has been taken from the bay.
  void make_room(const Waiting& taken);
  bool is_full() const { return bay.size() >= places_; }
  bool is_endless() const { return places_ == unlimited; }
  bool overflows() const { return bay.size() > inside_; }

  /// Returns how many parts it holds.
  std::uint64_t report(Standing& standing);

 private:
  struct Outside {
    Part part;
    std::uint32_t holder;
  };

  void let_go(const Outside& outside);
  void account();

  Section& section_;
  std::uint32_t station_;
  std::uint32_t places_;
  std::uint32_t inside_ = 0;
  bool is_charted_;
  std::uint64_t arrivals_ = 0;
  Micros last_empty_ = 0;
  LevelAccount level_;

 public:
  Bay bay;

 private:
  std::map<std::uint64_t, Outside> outside_;  // by ticket
};

}  // namespace simwarp::line
