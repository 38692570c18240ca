// Where the parts of a station go when an operation is over: on, back or to scrap.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <map>

#include "models/line/floor/router.hpp"

namespace simwarp::line {

class Cell;

enum class Outcome : std::uint8_t { good, sent_back, scrapped };

/// The finished parts of one operation, which leave one by one.
struct Departure {
  bool is_empty() const { return gone == parts.size(); }

  boost::container::small_vector<Part, 1> parts;
  const Recipe* recipe = nullptr;  // null for a part that only passed through
  std::uint32_t gone = 0;

  // Of the last that was offered, until it has a place.
  std::uint32_t blocked_by = none;  // the next station on its route
  bool is_in_buffer = false;
  Part came_off{};  // the carriers that will then be free
};

class Outlet {
 public:
  Outlet(Cell& cell, std::string_view name);

  /// Of a part that is not good.
  void reject(Part part, const Recipe& recipe, Outcome outcome);
  /// Adds the parts that a good one gives. They must have been counted.
  void add(Departure& departure, Part part, const Recipe* recipe);

  /// Returns whether the part has a place. Otherwise `machine`, or if that is null the paced line, is told
  /// when it has.
  bool send_next(Departure& departure, Machine* machine);
  /// It has. Returns whether it was the last.
  bool note_gone(Departure& departure) const;
  void moved_on(Part part);

  /// For a part that stays on a paced line.
  void pass_along(Part& part, const Recipe* recipe);

  /// Adds it to `standing`, and returns how many parts it holds.
  std::uint64_t report(const Departure& departure, bool is_blocked, Standing& standing) const;

 private:
  struct Blocked {
    Part part;
    Machine* machine;
  };

  /// Returns a part that is on nothing but those.
  Part take_off_carriers(Part& part) const;

  Cell& cell_;
  std::uint64_t carriers_freed_ = 0;  // a bit for each
  Router router_;
  std::multimap<std::uint64_t, Blocked> blocked_;  // on the routes, by the number of the part
};

}  // namespace simwarp::line
