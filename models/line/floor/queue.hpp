// The places before a station on the routes. A part that finds none stays on the machine that finished it,
// and can be taken from there.
#pragma once

#include <cstdint>
#include <map>

#include "models/line/floor/bay.hpp"
#include "models/line/floor/level_account.hpp"

namespace simwarp::line {

class Queue {
 public:
  Queue(Section& section, std::uint32_t station);

  /// `holder` is the station of that machine, or `none`.
  void put(Part part, std::uint32_t holder);
  /// It has been taken from the bay.
  void make_room(const Waiting& taken);
  bool is_full() const { return !outside_.empty(); }

  /// Returns how many parts it holds.
  std::uint64_t report(Standing& standing);

  Bay bay;

 private:
  struct Outside {
    Part part;
    std::uint32_t holder;
  };

  void let_go(const Outside& outside);
  void account() { level_.set(static_cast<double>(inside_)); }

  Section& section_;
  std::uint32_t station_;
  std::uint64_t places_;
  std::uint64_t inside_ = 0;
  std::uint64_t arrivals_ = 0;
  Micros last_empty_ = 0;
  std::map<std::uint64_t, Outside> outside_;  // by ticket
  LevelAccount level_;
};

}  // namespace simwarp::line
